#include "model/formats/onnx/onnx_tensors.h"

#include "model/data/text.h"
#include "model/formats/file_names.h"
#include "model/formats/foreign_files.h"
#include "model/formats/graphs/skim.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/grid_values.h"
#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

/// A type that is narrower than its list's has its bits in the low part of each item.
template <typename T>
void appendLowBytes(const google::protobuf::RepeatedField<T>& list, std::size_t width, Buffer& items)
{
    for (const T& item : list)
        items.append(bytesOf(item).substr(0, width));
}

Array decodeLists(const onnx::TensorLists& lists, DType dtype, std::uint64_t count)
{
    if (dtype == DType::String)
        return Array::ofStrings({lists.string_data().begin(), lists.string_data().end()}, {lists.string_data_size()});
    const std::size_t width = widthOf(dtype);
    Buffer items;
    appendLowBytes(lists.float_data(), width, items);
    appendLowBytes(lists.int32_data(), width, items);
    appendLowBytes(lists.int64_data(), width, items);
    appendLowBytes(lists.double_data(), width, items);
    appendLowBytes(lists.uint64_data(), width, items);
    if (isPackedInOnnx(dtype) && items.size() == (count + 1) / 2) {
        const Buffer packed = std::exchange(items, Buffer(count));
        unpackNibbles(0, {items.data(), items.size()},
                      [&packed](std::uint64_t, std::span<char> out) { packed.view().copy(out.data(), out.size()); });
    }
    const auto found = static_cast<std::int64_t>(items.size() / width);
    return Array::owning(dtype, {found}, std::move(items));
}

} // namespace

DType dtypeOfOnnx(int number)
{
    using enum DType;
    constexpr std::array dtypes = {
        Untyped,        Float32,    UInt8,          Int8,   UInt16, Int16,        Int32,        Int64,    String,
        Bool,           Float16,    Float64,        UInt32, UInt64, Complex64,    Complex128,   BFloat16, Float8E4M3Fn,
        Float8E4M3Fnuz, Float8E5M2, Float8E5M2Fnuz, UInt4,  Int4,   Float4E2M1Fn, Float8E8M0Fnu};
    return number >= 0 && number < std::ssize(dtypes) ? dtypes.at(number) : Untyped;
}

bool isPackedInOnnx(DType dtype)
{
    return dtype == DType::Int4 || dtype == DType::UInt4 || dtype == DType::Float4E2M1Fn;
}

ValueSourcePtr OnnxValues::of(const onnx::Tensor& tensor, DType dtype)
{
    const Shape shape(tensor.dims().begin(), tensor.dims().end());
    const File& model = m_model->file();
    constexpr int external = 1;
    if (!isNumeric(dtype) || (tensor.data_location() != external && !tensor.has_raw_data())) {
        const auto decode = [model, dtype, shape, offset = tensor.place_offset(),
                             size = tensor.place_size()](const Progress& progress) {
            onnx::TensorLists lists;
            readLocatedMessage(model, offset, size, lists, progress);
            return decodeLists(lists, dtype, itemCount(shape));
        };
        return decodedValues(dtype, shape, model.path(), decode);
    }
    const Located& raw = tensor.raw_data();
    FlatLayout layout{m_model, raw.place_offset(), raw.place_offset() + raw.place_size()};
    layout.hasPackedNibbles = isPackedInOnnx(dtype);
    if (tensor.data_location() != external)
        return flatValues(dtype, shape, layout);

    std::map<std::string, std::string> entries = {{"offset", "0"}};
    for (const onnx::Entry& entry : tensor.external_data())
        entries[entry.key()] = entry.value();
    std::uint64_t length = 0;
    if (!absl::SimpleAtoi(entries["offset"], &layout.offset) ||
        (entries.contains("length") && !absl::SimpleAtoi(entries["length"], &length)))
        throw Error(about(model.path()), "the place of its values is malformed");
    layout.end = length > 0 ? std::optional(layout.offset + length) : std::nullopt;
    layout.bytes = externalFile(entries["location"]);
    return flatValues(dtype, shape, layout);
}

StoredBytesPtr OnnxValues::externalFile(const std::string& location)
{
    const std::optional<Path> path = pathWithin(folderOf(m_model->file().path()), location);
    if (!path)
        throw Error(about(m_model->file().path()),
                    "its values are said to be in \"{}\", which is not within the model's folder",
                    printable(location, 200));
    StoredBytesPtr& bytes = m_external[*path];
    if (!bytes) {
        const File& file = m_survey.open(*path);
        refuseLfsPointer(file);
        bytes = std::make_shared<StoredBytes>(file);
        m_info.files.push_back(file);
    }
    return bytes;
}

} // namespace tensorscope
