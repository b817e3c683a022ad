#pragma once

#include <absl/numeric/int128.h>

#include <cmath>
#include <compare>
#include <concepts>
#include <limits>

namespace tensorscope {

/// Holds any value of any real dtype exactly: as an integer of 128 bits, or as a double.
///
/// Comparisons are exact. Arithmetic on integers is too, for as long as the result is an integer that fits.
class Number {
public:
    Number() = default;
    Number(absl::int128 integer) : m_integer(integer) {}
    template <std::integral T>
    Number(T integer) : m_integer(integer)
    {
    }
    template <std::floating_point T>
    Number(T real) : m_real(real), m_isInteger(false)
    {
    }

    /// Whether it is held as an integer. A double without a fraction is not, until it has been through floor().
    bool isInteger() const { return m_isInteger; }
    absl::int128 integer() const { return m_integer; }
    bool isNan() const { return std::isnan(m_real); }
    bool isInfinite() const { return std::isinf(m_real); }
    bool isFinite() const { return std::isfinite(m_real); }

    template <std::floating_point T>
    explicit operator T() const
    {
        return m_isInteger ? static_cast<T>(nearestDouble(m_integer)) : static_cast<T>(m_real);
    }
    /// Rounds down, and stops at the ends of T's range. NaN gives 0.
    template <std::integral T>
    explicit operator T() const
    {
        using Limits = std::numeric_limits<T>;
        if (*this <= Limits::min() || *this >= Limits::max())
            return *this > 0 ? Limits::max() : Limits::min();
        return isNan() ? 0 : static_cast<T>(floor().m_integer);
    }

    /// These give an integer wherever one can hold the result.
    Number floor() const;
    Number ceil() const { return -(-*this).floor(); }
    Number round() const { return m_isInteger ? *this : Number(std::round(m_real)).floor(); }
    Number abs() const { return m_isInteger ? Number(m_integer < 0 ? -m_integer : m_integer) : std::abs(m_real); }

    Number operator-() const { return m_isInteger ? Number(-m_integer) : Number(-m_real); }
    friend Number operator+(const Number& a, const Number& b);
    friend Number operator-(const Number& a, const Number& b) { return a + -b; }
    friend Number operator*(const Number& a, const Number& b);
    /// Does not round to an integer.
    friend Number operator/(const Number& a, const Number& b);
    /// With the sign of the divisor, as in Python.
    friend Number operator%(const Number& a, const Number& b);

    friend std::partial_ordering operator<=>(const Number& a, const Number& b)
    {
        if (a.m_isInteger && !b.m_isInteger)
            return compareMixed(a, b);
        if (b.m_isInteger && !a.m_isInteger)
            return 0 <=> compareMixed(b, a); // NOLINT(modernize-use-nullptr): it reverses the order.
        if (!a.m_isInteger)
            return a.m_real <=> b.m_real;
        return int{a.m_integer > b.m_integer} <=> int{a.m_integer < b.m_integer};
    }
    friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }

private:
    static double nearestDouble(absl::int128 integer);
    static std::partial_ordering compareMixed(const Number& integer, const Number& real);

    absl::int128 m_integer = 0;
    double m_real = 0;
    bool m_isInteger = true;
};

} // namespace tensorscope
