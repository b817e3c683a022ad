#include "model/analysis/summary/exact.h"

#include <array>

namespace tensorscope {
namespace {

/// Returns the exponent that goes with `significand`.
long splitNumber(const Number& value, mpz_class& significand)
{
    long exponent = 0;
    absl::int128 integer = value.integer();
    if (!value.isInteger()) {
        int binade = 0;
        integer = static_cast<std::int64_t>(std::frexp(static_cast<double>(value), &binade) * 0x1p53);
        exponent = binade - 53;
    }
    const absl::uint128 size(integer < 0 ? -integer : integer);
    const std::array words = {absl::Uint128Low64(size), absl::Uint128High64(size)};
    mpz_import(significand.get_mpz_t(), words.size(), -1, sizeof words[0], 0, 0, words.data());
    if (integer < 0)
        significand = -significand;
    return exponent;
}

long bitsOf(const mpz_class& integer)
{
    return static_cast<long>(mpz_sizeinbase(integer.get_mpz_t(), 2));
}

/// |dividend| * 2^shift / divisor, rounded down.
mpz_class scaledQuotient(const mpz_class& dividend, const mpz_class& divisor, long shift, bool& hasRemainder)
{
    const mpz_class top = abs(dividend) << static_cast<mp_bitcnt_t>(std::max(shift, 0L));
    const mpz_class bottom = divisor << static_cast<mp_bitcnt_t>(std::max(-shift, 0L));
    mpz_class quotient = top / bottom;
    hasRemainder = quotient * bottom != top;
    return quotient;
}

/// `leading` has 55 to 64 bits, so that its last can stand for all that follow it.
double nearestDouble(const mpz_class& leading, bool hasMore, long exponent)
{
    std::uint64_t bits = 0;
    mpz_export(&bits, nullptr, -1, sizeof bits, 0, 0, leading.get_mpz_t());
    return std::scalbln(static_cast<double>(bits | (hasMore ? 1 : 0)), exponent);
}

} // namespace

void Exact::addProduct(std::initializer_list<Number> factors, int exponent)
{
    thread_local mpz_class product; // These keep their memory.
    thread_local mpz_class factor;
    long total = exponent + splitNumber(*factors.begin(), product);
    for (const Number* next = factors.begin() + 1; next != factors.end(); ++next) {
        total += splitNumber(*next, factor);
        product *= factor;
    }
    add(product, total);
}

Exact& Exact::operator+=(const Exact& other)
{
    mpz_class significand = other.m_significand;
    add(significand, other.m_exponent);
    return *this;
}

Exact operator*(const Exact& a, const Exact& b)
{
    Exact product;
    product.m_significand = a.m_significand * b.m_significand;
    product.m_exponent = a.m_exponent + b.m_exponent;
    return product;
}

double Exact::dividedBy(const Exact& divisor) const
{
    if (sign() == 0)
        return 0;
    const long shift = 60 - bitsOf(m_significand) + bitsOf(divisor.m_significand);
    bool hasMore = false;
    const mpz_class quotient = scaledQuotient(m_significand, divisor.m_significand, shift, hasMore);
    return sign() * nearestDouble(quotient, hasMore, m_exponent - divisor.m_exponent - shift);
}

double Exact::rootOfRatio(const Exact& divisor) const
{
    if (sign() <= 0)
        return 0;
    long shift = 120 - bitsOf(m_significand) + bitsOf(divisor.m_significand);
    if ((m_exponent - divisor.m_exponent - shift) % 2 != 0)
        ++shift;
    bool hasMore = false;
    const mpz_class quotient = scaledQuotient(m_significand, divisor.m_significand, shift, hasMore);
    const mpz_class root = sqrt(quotient);
    return nearestDouble(root, hasMore || root * root != quotient, (m_exponent - divisor.m_exponent - shift) / 2);
}

void Exact::add(mpz_class& significand, long exponent)
{
    if (sgn(significand) == 0)
        return;
    if (exponent < m_exponent) {
        m_significand <<= static_cast<mp_bitcnt_t>(m_exponent - exponent);
        m_exponent = exponent;
    }
    significand <<= static_cast<mp_bitcnt_t>(exponent - m_exponent);
    m_significand += significand;
}

} // namespace tensorscope
