#include "model/data/numbers.h"

#include "model/data/kernels.h"
#include "model/data/small_float.h"

#include <cmath>
#include <complex>

namespace tensorscope {
namespace {

const std::array<float, 256>& float8Table(DType dtype)
{
    static const auto tables = [] {
        std::map<DType, std::array<float, 256>> all;
        for (const DTypeTraits& traits : knownDTypes()) {
            for (std::uint32_t bits = 0; traits.kind == Kind::Float && traits.width == 1 && bits < 256; ++bits)
                all[traits.dtype][bits] = smallFloatValue(traits.dtype, bits);
        }
        return all;
    }();
    return tables.at(dtype);
}

template <typename Stored, typename T, typename Decode = std::identity>
void convertFrom(Values values, T* out, Decode decode = {})
{
    for (const Stored item : values.as<Stored>())
        *out++ = static_cast<T>(decode(item));
}

template <typename T>
void convertHalves(Values values, T* out)
{
    if constexpr (!std::is_same_v<T, float>)
        forEachBlock<float>(values, [&out](auto block) { out = std::ranges::copy(block, out).out; });
    else if (values.dtype == DType::BFloat16)
        kernels().widenBFloat16(values.as<std::uint16_t>(), out);
    else
        kernels().widenFloat16(values.as<std::uint16_t>(), out);
}

template <typename Part>
double magnitude(std::complex<Part> item)
{
    return std::hypot(double{item.real()}, double{item.imag()});
}

template <typename Stored, typename T>
void storeAs(std::span<const T> block, char* out)
{
    std::ranges::transform(block, reinterpret_cast<Stored*>(out), [](T item) { return static_cast<Stored>(item); });
}

void storeFloats(std::span<const double> block, DType dtype, char* out)
{
    switch (widthOf(dtype)) {
    case 8: return storeAs<double>(block, out);
    case 4: return storeAs<float>(block, out);
    default: return storeSmallFloats(dtype, block, out);
    }
}

void storeIntegers(std::span<const std::int64_t> block, DType dtype, char* out)
{
    switch (widthOf(dtype)) {
    case 8: return storeAs<std::int64_t>(block, out);
    case 4: return storeAs<std::int32_t>(block, out);
    case 2: return storeAs<std::int16_t>(block, out);
    default: return storeAs<std::int8_t>(block, out);
    }
}

std::uint64_t countFinite(Values values)
{
    std::uint64_t count = 0;
    withWorkingType(values.dtype, [&]<typename T>(T) {
        forEachBlock<T>(values, [&](auto block) {
            std::uint32_t finite = 0;
#pragma omp simd reduction(+ : finite)
            for (std::size_t i = 0; i < block.size(); ++i)
                finite += std::isfinite(block[i]);
            count += finite;
        });
    });
    return count;
}

} // namespace

template <typename T>
void convertNumbers(Values values, T* out)
{
    switch (values.dtype) {
    case DType::Float32: return convertFrom<float>(values, out);
    case DType::Float64: return convertFrom<double>(values, out);
    case DType::Int64: return convertFrom<std::int64_t>(values, out);
    case DType::UInt64: return convertFrom<std::uint64_t>(values, out);
    case DType::UInt32: return convertFrom<std::uint32_t>(values, out);
    case DType::Int32:
    case DType::QInt32: return convertFrom<std::int32_t>(values, out);
    case DType::Int16:
    case DType::QInt16: return convertFrom<std::int16_t>(values, out);
    case DType::UInt16:
    case DType::QUInt16: return convertFrom<std::uint16_t>(values, out);
    case DType::Int8:
    case DType::QInt8: return convertFrom<std::int8_t>(values, out);
    case DType::UInt8:
    case DType::QUInt8: return convertFrom<std::uint8_t>(values, out);
    case DType::Bool: return convertFrom<std::uint8_t>(values, out, [](int item) { return item != 0; });
    case DType::UInt4: return convertFrom<std::uint8_t>(values, out, [](int item) { return item & 15; });
    case DType::Int4: return convertFrom<std::uint8_t>(values, out, [](int item) { return (item & 7) - (item & 8); });
    case DType::Complex64: return convertFrom<std::complex<float>>(values, out, magnitude<float>);
    case DType::Complex128: return convertFrom<std::complex<double>>(values, out, magnitude<double>);
    case DType::Float16:
    case DType::BFloat16: return convertHalves(values, out);
    default: break;
    }
    if (!isFloat(values.dtype)) {
        std::fill_n(out, values.size, T{});
        return;
    }
    convertFrom<std::uint8_t>(values, out, [&table = float8Table(values.dtype)](int bits) { return table[bits]; });
}

template void convertNumbers(Values, float*);
template void convertNumbers(Values, double*);
template void convertNumbers(Values, std::int64_t*);
template void convertNumbers(Values, std::uint64_t*);

Number numberAt(Values values, std::size_t index)
{
    if (values.dtype == DType::Float32)
        return values.as<float>()[index];
    if (values.dtype == DType::Int64)
        return static_cast<Number>(values.as<std::int64_t>()[index]);
    return withWorkingType(values.dtype, [&](auto item) {
        convertNumbers(values.slice(index, 1), &item);
        return static_cast<Number>(item);
    });
}

std::optional<std::int64_t> soleInteger(Values values)
{
    if (!isInteger(values.dtype) || values.size != 1)
        return std::nullopt;
    return static_cast<std::int64_t>(numberAt(values, 0));
}

Array convertArray(const Array& array, DType dtype, std::uint64_t& overflows)
{
    if (array.dtype() == dtype)
        return array;
    Buffer items;
    items.room(array.values.size * widthOf(dtype));
    if (isFloat(dtype) && widthOf(dtype) == 2 && isFloat(array.dtype()) && widthOf(array.dtype()) <= 4) {

        forEachBlock<float>(array.values, [&](auto block) {
            auto* const out = reinterpret_cast<std::uint16_t*>(items.extend(block.size() * widthOf(dtype)));
            if (dtype == DType::BFloat16)
                kernels().narrowToBFloat16(block, out);
            else
                kernels().narrowToFloat16(block, out);
        });
    } else if (isFloat(dtype)) {
        forEachBlock<double>(
            array.values, [&](auto block) { storeFloats(block, dtype, items.extend(block.size() * widthOf(dtype))); });
    } else {
        forEachBlock<std::int64_t>(array.values, [&](auto block) {
            storeIntegers(block, dtype, items.extend(block.size() * widthOf(dtype)));
        });
    }
    Array converted = Array::owning(dtype, {}, std::move(items));
    converted.layout = array.layout;
    if (isFloat(dtype) && widthOf(dtype) <= widthOf(array.dtype())) {
        if (const std::uint64_t finite = countFinite(converted.values); finite < array.values.size)
            overflows += countFinite(array.values) - finite;
    }
    return converted;
}

void swapByteOrder(DType dtype, std::span<char> items)
{
    const std::size_t width = widthOf(dtype) / (kindOf(dtype) == Kind::Complex ? 2 : 1);
    for (std::size_t offset = 0; offset + width <= items.size(); offset += width)
        std::ranges::reverse(items.subspan(offset, width));
}

} // namespace tensorscope
