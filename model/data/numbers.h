#pragma once

#include "model/data/array.h"
#include "model/data/number.h"

#include <array>
#include <limits>

namespace tensorscope {

/// One item of a numeric dtype. Here and below, a complex item stands as its magnitude.
Number numberAt(Values values, std::size_t index);

/// The value, if there is just one and it is an integer.
std::optional<std::int64_t> soleInteger(Values values);

/// Converts numeric items to T, which is float, double, std::int64_t or std::uint64_t.
template <typename T>
void convertNumbers(Values values, T* out);

/// Small enough for the first-level cache.
inline constexpr std::size_t numberBlockSize = 2048;

template <typename T>
constexpr DType dtypeOf()
{
    if constexpr (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? DType::Float32 : DType::Float64;
    return std::is_signed_v<T> ? DType::Int64 : DType::UInt64;
}

/// Calls `visit` with the items as spans of T, none longer than numberBlockSize.
template <typename T, typename Visit>
void forEachBlock(Values values, Visit visit)
{
    std::array<T, numberBlockSize> converted;
    for (std::size_t first = 0; first < values.size; first += numberBlockSize) {
        const Values block = values.slice(first, std::min(numberBlockSize, values.size - first));
        if (values.dtype != dtypeOf<T>())
            convertNumbers(block, converted.data());
        visit(values.dtype == dtypeOf<T>() ? block.as<T>() : std::span<const T>(converted.data(), block.size));
    }
}

/// Calls `visit` with a zero of the one type, of the four above, that holds every item of `dtype` exactly.
template <typename Visit>
decltype(auto) withWorkingType(DType dtype, Visit visit)
{
    if (dtype == DType::UInt64)
        return visit(std::uint64_t{});
    if (isInteger(dtype))
        return visit(std::int64_t{});
    if (dtype == DType::Float64 || !isFloat(dtype))
        return visit(double{});
    return visit(float{});
}

/// `array` in another numeric dtype: a wider one, or any float. Floats round to nearest even, and `overflows` grows
/// by the number of finite items that did not stay so.
Array convertArray(const Array& array, DType dtype, std::uint64_t& overflows);

/// Reverses the bytes of each item, or of each half of a complex one.
void swapByteOrder(DType dtype, std::span<char> items);

} // namespace tensorscope
