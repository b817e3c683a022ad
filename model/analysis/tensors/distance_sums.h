#pragma once

#include "model/analysis/summary/exact.h"
#include "model/analysis/tensors/tensor_comparison.h"

namespace tensorscope {

/// Gathers the Distance between two tensors. Parts merge in any order to the same figures.
class DistanceSums {
public:
    /// The same places of both.
    void add(Values a, Values b);
    void merge(const DistanceSums& other);

    /// Whether any bit does.
    bool differs() const { return m_differs; }
    Distance distance() const;

private:
    void addFloats(Values a, Values b);
    void addAny(Values a, Values b);

    Exact m_squaresOfA;
    Exact m_squaresOfB;
    Exact m_products;
    Exact m_squaredDistance;
    double m_largest = 0;
    bool m_differs = false;
    // Where one side has what the other has not.
    bool m_hasNan = false;
    bool m_hasInfinity = false;
    bool m_hasInfinityInA = false;
};

} // namespace tensorscope
