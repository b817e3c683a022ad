#include "model/analysis/tensors/distance_sums.h"

#include "model/data/kernels.h"

namespace tensorscope {
namespace {

bool fitsFloat(DType dtype)
{
    return widthOf(dtype) <= (isFloat(dtype) ? 4 : 2);
}

/// Scales finite items so that their squares neither overflow nor vanish. Returns the exponent that was taken out.
int normalise(std::span<double> items)
{
    double largest = 0;
    for (const double item : items)
        largest = std::max(largest, std::abs(item));
    if (largest == 0 || (largest > 1e-100 && largest < 1e100))
        return 0;
    const int own = std::ilogb(largest);
    for (double& item : items)
        item = std::scalbn(item, -own);
    return own;
}

double dot(std::span<const double> a, std::span<const double> b)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = 0; i < a.size(); ++i)
        sum += a[i] * b[i];
    return sum;
}

} // namespace

void DistanceSums::add(Values a, Values b)
{
    if (!isNumeric(a.dtype) || !isNumeric(b.dtype)) {
        m_differs |= a.dtype != b.dtype || !std::ranges::equal(a.strings(), b.strings());
        return;
    }
    m_differs |= a.bytes() != b.bytes();
    a = a.asRealParts();
    b = b.asRealParts();
    if (fitsFloat(a.dtype) && fitsFloat(b.dtype))
        addFloats(a, b);
    else
        addAny(a, b);
}

void DistanceSums::addFloats(Values a, Values b)
{
    simd::PairSums total{};
    for (std::size_t first = 0; first < a.size; first += numberBlockSize) {
        const Values ofA = a.slice(first, std::min(numberBlockSize, a.size - first));
        const Values ofB = b.slice(first, ofA.size);
        simd::PairSums sums{};
        forEachBlock<float>(
            ofA, [&](auto x) { forEachBlock<float>(ofB, [&](auto y) { sums = kernels().sumPairs(x, y); }); });
        if (!std::isfinite(sums.squaredDistance)) {
            addAny(ofA, ofB);
            continue;
        }
        total.squaresOfA += sums.squaresOfA;
        total.squaresOfB += sums.squaresOfB;
        total.products += sums.products;
        total.squaredDistance += sums.squaredDistance;
        m_largest = std::max(m_largest, sums.largestDistance);
    }
    m_squaresOfA.addProduct({total.squaresOfA});
    m_squaresOfB.addProduct({total.squaresOfB});
    m_products.addProduct({total.products});
    m_squaredDistance.addProduct({total.squaredDistance});
}

void DistanceSums::addAny(Values a, Values b)
{
    std::vector<double> x(a.size);
    std::vector<double> y(a.size);
    std::vector<double> gaps(a.size);
    convertNumbers(a, x.data());
    convertNumbers(b, y.data());
    const bool hasIntegers = isInteger(a.dtype) || isInteger(b.dtype);
    for (std::size_t i = 0; i < a.size; ++i) {
        const bool mayHaveRounded = hasIntegers && std::max(std::abs(x[i]), std::abs(y[i])) >= 0x1p53;
        gaps[i] = mayHaveRounded ? static_cast<double>(numberAt(a, i).floor() - numberAt(b, i).floor()) : x[i] - y[i];
        if (std::isfinite(gaps[i])) [[likely]] {
            m_largest = std::max(m_largest, std::abs(gaps[i]));
            continue;
        }
        gaps[i] = 0;
        if (std::isfinite(x[i]) && std::isfinite(y[i])) { // The gap alone has overflowed.
            m_largest = std::numeric_limits<double>::infinity();
            m_squaredDistance.addProduct({x[i] / 2 - y[i] / 2, x[i] / 2 - y[i] / 2}, 2);
            continue;
        }
        m_hasNan |= std::isnan(x[i]) != std::isnan(y[i]);
        m_hasInfinity |= x[i] != y[i] && (std::isinf(x[i]) || std::isinf(y[i]));
        m_hasInfinityInA |= x[i] != y[i] && std::isinf(x[i]);
        x[i] = 0;
        y[i] = 0;
    }
    const int exponentOfA = normalise(x);
    const int exponentOfB = normalise(y);
    const int exponentOfGaps = normalise(gaps);
    m_squaresOfA.addProduct({dot(x, x)}, 2 * exponentOfA);
    m_squaresOfB.addProduct({dot(y, y)}, 2 * exponentOfB);
    m_products.addProduct({dot(x, y)}, exponentOfA + exponentOfB);
    m_squaredDistance.addProduct({dot(gaps, gaps)}, 2 * exponentOfGaps);
}

void DistanceSums::merge(const DistanceSums& other)
{
    m_squaresOfA += other.m_squaresOfA;
    m_squaresOfB += other.m_squaresOfB;
    m_products += other.m_products;
    m_squaredDistance += other.m_squaredDistance;
    m_largest = std::max(m_largest, other.m_largest);
    m_differs |= other.m_differs;
    m_hasNan |= other.m_hasNan;
    m_hasInfinity |= other.m_hasInfinity;
    m_hasInfinityInA |= other.m_hasInfinityInA;
}

Distance DistanceSums::distance() const
{
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Exact one(1);
    const auto rootOf = [&one](const Exact& squares) { return squares.sign() == 0 ? 0 : squares.rootOfRatio(one); };
    const Movement movement{rootOf(m_squaresOfA), rootOf(m_squaredDistance)};
    if (m_hasNan)
        return {nan, nan, nan, {movement.length, nan}};
    if (m_hasInfinity)
        return {infinity, m_hasInfinityInA ? nan : infinity, nan, {movement.length, infinity}};
    if (m_squaredDistance.sign() == 0)
        return {.movement = movement};
    if (m_squaresOfA.sign() == 0)
        return {m_largest, infinity, 0, movement};
    const Exact squaredLengths = m_squaresOfA * m_squaresOfB;
    const double cosine = squaredLengths.sign() == 0 ? 0 : (m_products * m_products).rootOfRatio(squaredLengths);
    return {m_largest, m_squaredDistance.rootOfRatio(m_squaresOfA), m_products.sign() * std::min(cosine, 1.0),
            movement};
}

} // namespace tensorscope
