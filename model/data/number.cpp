#include "model/data/number.h"

#include <bit>
#include <cstdint>

namespace tensorscope {
namespace {

/// Integers stay below this, which leaves room to tell an overflow by a rough estimate.
constexpr double integerLimit = 0x1p125;

bool areIntegers(const Number& a, const Number& b)
{
    return a.isInteger() && b.isInteger();
}

} // namespace

Number Number::floor() const
{
    if (m_isInteger || !(std::abs(m_real) < integerLimit))
        return *this;
    const double whole = std::floor(m_real);
    return std::abs(whole) < 0x1p63 ? Number(static_cast<std::int64_t>(whole)) : Number(absl::int128(whole));
}

double Number::nearestDouble(absl::int128 integer)
{
    if (const auto small = static_cast<std::int64_t>(integer); small == integer)
        return static_cast<double>(small);
    // The library's conversion rounds twice. Here the dropped bits only say whether there were any.
    const absl::uint128 size(integer < 0 ? -integer : integer);
    const int dropped = static_cast<int>(std::bit_width(absl::Uint128High64(size)));
    const absl::uint128 kept = size >> dropped;
    const std::uint64_t bits = absl::Uint128Low64(kept) | ((kept << dropped) == size ? 0 : 1);
    return std::ldexp(static_cast<double>(bits), dropped) * (integer < 0 ? -1 : 1);
}

std::partial_ordering Number::compareMixed(const Number& integer, const Number& real)
{
    const double nearest = nearestDouble(integer.m_integer);
    if (nearest != real.m_real || std::abs(nearest) < 0x1p53)
        return nearest <=> real.m_real;
    return integer <=> Number(absl::int128(nearest));
}

Number operator+(const Number& a, const Number& b)
{
    const double rough = static_cast<double>(a) + static_cast<double>(b);
    return areIntegers(a, b) && std::abs(rough) < integerLimit ? Number(a.m_integer + b.m_integer) : rough;
}

Number operator*(const Number& a, const Number& b)
{
    const double rough = static_cast<double>(a) * static_cast<double>(b);
    return areIntegers(a, b) && std::abs(rough) < integerLimit ? Number(a.m_integer * b.m_integer) : rough;
}

Number operator/(const Number& a, const Number& b)
{
    if (areIntegers(a, b) && b.m_integer != 0 && a.m_integer % b.m_integer == 0)
        return a.m_integer / b.m_integer;
    return static_cast<double>(a) / static_cast<double>(b);
}

Number operator%(const Number& a, const Number& b)
{
    // A whole double, such as 1e9, must not cost a large integer its last digits.
    const Number wholeA = a.floor();
    const Number wholeB = b.floor();
    const bool isExact = areIntegers(wholeA, wholeB) && wholeA == a && wholeB == b && b != 0;
    const Number remainder = isExact ? Number(wholeA.m_integer % wholeB.m_integer)
                                     : Number(std::fmod(static_cast<double>(a), static_cast<double>(b)));
    if (remainder == 0 || (remainder < 0) == (b < 0))
        return remainder;
    return remainder + (isExact ? wholeB : b);
}

} // namespace tensorscope
