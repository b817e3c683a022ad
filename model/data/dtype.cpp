#include "model/data/dtype.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tensorscope {
namespace {

constexpr std::size_t viewWidth = sizeof(std::string_view);

constexpr auto dtypeTable = std::to_array<DTypeTraits>({
    {DType::Untyped, "untyped", Kind::Opaque, viewWidth},
    {DType::Float32, "float32", Kind::Float, 4},
    {DType::Float64, "float64", Kind::Float, 8},
    {DType::Int32, "int32", Kind::Signed, 4},
    {DType::UInt8, "uint8", Kind::Unsigned, 1},
    {DType::Int16, "int16", Kind::Signed, 2},
    {DType::Int8, "int8", Kind::Signed, 1},
    {DType::String, "string", Kind::String, viewWidth},
    {DType::Complex64, "complex64", Kind::Complex, 8},
    {DType::Int64, "int64", Kind::Signed, 8},
    {DType::Bool, "bool", Kind::Bool, 1},
    {DType::QInt8, "qint8", Kind::Signed, 1},
    {DType::QUInt8, "quint8", Kind::Unsigned, 1},
    {DType::QInt32, "qint32", Kind::Signed, 4},
    {DType::BFloat16, "bfloat16", Kind::Float, 2},
    {DType::QInt16, "qint16", Kind::Signed, 2},
    {DType::QUInt16, "quint16", Kind::Unsigned, 2},
    {DType::UInt16, "uint16", Kind::Unsigned, 2},
    {DType::Complex128, "complex128", Kind::Complex, 16},
    {DType::Float16, "float16", Kind::Float, 2},
    {DType::Resource, "resource", Kind::Opaque, viewWidth},
    {DType::Variant, "variant", Kind::Opaque, viewWidth},
    {DType::UInt32, "uint32", Kind::Unsigned, 4},
    {DType::UInt64, "uint64", Kind::Unsigned, 8},
    {DType::Float8E5M2, "float8_e5m2", Kind::Float, 1},
    {DType::Float8E4M3Fn, "float8_e4m3fn", Kind::Float, 1},
    {DType::Float8E4M3Fnuz, "float8_e4m3fnuz", Kind::Float, 1},
    {DType::Float8E4M3B11Fnuz, "float8_e4m3b11fnuz", Kind::Float, 1},
    {DType::Float8E5M2Fnuz, "float8_e5m2fnuz", Kind::Float, 1},
    {DType::Int4, "int4", Kind::Signed, 1},
    {DType::UInt4, "uint4", Kind::Unsigned, 1},
    {DType::Float8E8M0Fnu, "float8_e8m0fnu", Kind::Float, 1},
    {DType::Float4E2M1Fn, "float4_e2m1fn", Kind::Float, 1},
});

} // namespace

std::span<const DTypeTraits> knownDTypes()
{
    return dtypeTable;
}

const DTypeTraits& traitsOf(DType dtype)
{
    const auto number = static_cast<std::uint32_t>(dtype);
    if (number <= static_cast<std::uint32_t>(DType::UInt4)) [[likely]]
        return dtypeTable[number];
    const auto* own = std::ranges::find(dtypeTable, dtype, &DTypeTraits::dtype);
    return own == dtypeTable.end() ? dtypeTable.front() : *own;
}

std::string dtypeName(DType dtype)
{
    const DTypeTraits& traits = traitsOf(dtype);
    return traits.dtype == dtype ? std::string(traits.name) : fmt::format("unknown_{}", static_cast<int>(dtype));
}

std::optional<DType> dtypeNamed(std::string_view name)
{
    const auto* found = std::ranges::find(dtypeTable, name, &DTypeTraits::name);
    return found == dtypeTable.end() ? std::nullopt : std::optional(found->dtype);
}

std::vector<std::string> dtypeNames()
{
    std::vector<std::string> names;
    for (const DTypeTraits& traits : dtypeTable)
        names.emplace_back(traits.name);
    return names;
}

} // namespace tensorscope
