#pragma once

#include "model/data/number.h"

#include <gmpxx.h>

#include <initializer_list>

namespace tensorscope {

/// A finite number of any length. Sums of these are the same in any order, so no figure depends on which core saw
/// which values, and they neither overflow nor cancel to noise.
class Exact {
public:
    Exact() = default;
    explicit Exact(Number value) { addProduct({value}); }

    /// Adds the product of `factors` and 2^exponent.
    void addProduct(std::initializer_list<Number> factors, int exponent = 0);
    Exact& operator+=(const Exact& other);
    friend Exact operator*(const Exact& a, const Exact& b);
    int sign() const { return sgn(m_significand); }

    /// The nearest doubles. `divisor` must be positive.
    double dividedBy(const Exact& divisor) const;
    double rootOfRatio(const Exact& divisor) const;

private:
    /// Changes `significand`.
    void add(mpz_class& significand, long exponent);

    mpz_class m_significand;
    long m_exponent = 0;
};

} // namespace tensorscope
