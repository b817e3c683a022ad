#include "model/formats/numpy/npy_header.h"

#include "model/io/error.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::array numpyDTypes = {DType::Bool,    DType::Int8,    DType::Int16,     DType::Int32,     DType::Int64,
                                    DType::UInt8,   DType::UInt16,  DType::UInt32,    DType::UInt64,    DType::Float32,
                                    DType::Float16, DType::Float64, DType::Complex64, DType::Complex128};

} // namespace

NpyHeader NpyHeader::parse(std::string_view bytes)
{
    if (bytes.size() < 12 || !bytes.starts_with(npyMagic))
        throw Damage("it does not start as a .npy file does");
    const bool isShort = bytes[npyMagic.size()] == 1;
    NpyHeader header;
    header.dataOffset =
        isShort ? 10 + load<std::uint16_t>(&bytes[8]) : std::size_t{12} + load<std::uint32_t>(&bytes[8]);
    const std::string_view text = bytes.substr(0, header.dataOffset).substr(10);
    static const RE2 descriptor(R"('descr':\s*(?:'([^']*)'|\[))", RE2::Latin1);
    static const RE2 shape(R"('shape':\s*\(([\d\s,L]*)\))", RE2::Latin1);
    static const RE2 fortran(R"('fortran_order':\s*True)", RE2::Latin1);
    re2::StringPiece sizes;
    if (header.dataOffset > bytes.size() || !RE2::PartialMatch(text, descriptor, &header.descriptor) ||
        !RE2::PartialMatch(text, shape, &sizes))
        throw Damage("its header is cut short or malformed");
    for (std::string size; RE2::FindAndConsume(&sizes, R"((\d+))", &size);)
        header.shape.push_back(size.size() > 18 ? -1 : std::stoll(size));
    header.order = RE2::PartialMatch(text, fortran) ? Order::ColumnMajor : Order::RowMajor;
    return header;
}

std::string NpyHeader::format(std::string_view descriptor, const Shape& shape, std::size_t minimumSize)
{
    constexpr std::size_t prefixBytes = 10;
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", descriptor,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    const std::size_t total = std::max(minimumSize, (prefixBytes + text.size() + 64) / 64 * 64);
    text.resize(total - prefixBytes - 1, ' ');
    const auto size = static_cast<std::uint16_t>(text.size() + 1);
    return fmt::format("{}\1{}{}{}\n", npyMagic, '\0', bytesOf(size), text);
}

DType NpyHeader::dtype() const
{
    if (descriptor.size() > 2 && (descriptor[1] == 'S' || descriptor[1] == 'U') && itemBytes() > 0)
        return DType::String;
    for (const DType known : numpyDTypes) {
        if (descriptor.size() > 1 && descriptor.substr(1) == npyDescriptor(known).substr(1))
            return known;
    }
    return DType::Untyped;
}

std::size_t NpyHeader::itemBytes() const
{
    std::uint32_t size = 0;
    return RE2::FullMatch(descriptor, R"(..(\d+))", &size) ? std::size_t{size} * (descriptor[1] == 'U' ? 4 : 1) : 0;
}

DType numpyDType(DType dtype)
{
    if (std::ranges::count(numpyDTypes, dtype) > 0)
        return dtype;
    return *std::ranges::find_if(numpyDTypes, [dtype](DType known) {
        return kindOf(known) == kindOf(dtype) && widthOf(known) >= widthOf(dtype);
    });
}

std::string npyDescriptor(DType dtype)
{
    return fmt::format("{}{}{}", widthOf(dtype) == 1 ? '|' : '<', "biufc"[static_cast<int>(kindOf(dtype))],
                       widthOf(dtype));
}

} // namespace tensorscope
