#include "model/analysis/summary/moments.h"

#include "model/data/kernels.h"

#include <numeric>

namespace tensorscope {

// With d = x - origin, the sum of all x^2 is that of all d^2, plus 2 * origin * (the sum of all x), less n * origin^2.
// Only the first is rounded, and it is no larger than the spread of the block requires.

template <typename T>
std::optional<typename Moments<T>::Range> Moments<T>::addIfFinite(std::span<const T> items)
{
    if constexpr (!std::is_unsigned_v<T>) {
        const simd::BlockSums<T> sums = kernels().sumBlock(items);
        const bool hasUnderflowed = sums.sumOfSquares < 1e-250 && sums.min != sums.max;
        if (std::isfinite(sums.sumOfSquares) && !hasUnderflowed) [[likely]] {
            const Range range{sums.min, sums.max};
            m_count += items.size();
            m_zeros += sums.zeros;
            cover(range);
            m_squares.addProduct({sums.sumOfSquares});
            if (sums.origin != 0)
                m_squares.addProduct({-Number(items.size()), sums.origin, sums.origin});
            if (!sums.isSumExact) {
                addSum(items, range, sums.origin);
                return range;
            }
            addPartOfSum(sums.sum, sums.origin);
            addPartOfSum(Number(sums.origin) * items.size(), sums.origin);
            return range;
        }
    }
    if (!std::ranges::all_of(items, [](T item) { return std::isfinite(item); }))
        return std::nullopt;
    return addExtreme(items);
}

/// For what doubles cannot square as it is.
template <typename T>
typename Moments<T>::Range Moments<T>::addExtreme(std::span<const T> items)
{
    const auto [min, max] = std::ranges::minmax(items);
    const T origin = items.front();
    int exponent = 0;
    if constexpr (std::is_floating_point_v<T>)
        std::frexp(std::max(std::abs(min), std::abs(max)), &exponent);
    double squares = 0;
    for (const T item : items) {
        double offset = 0;
        if constexpr (std::is_floating_point_v<T>)
            offset = std::scalbn(double{item}, -exponent) - std::scalbn(double{origin}, -exponent);
        else
            offset = static_cast<double>(static_cast<std::uint64_t>(std::max(item, origin)) -
                                         static_cast<std::uint64_t>(std::min(item, origin)));
        squares += offset * offset;
    }
    m_count += items.size();
    m_zeros += std::ranges::count(items, T{0});
    cover({min, max});
    m_squares.addProduct({squares}, 2 * exponent);
    m_squares.addProduct({-Number(items.size()), origin, origin});
    addSum(items, {min, max}, origin);
    return {min, max};
}

template <typename T>
void Moments<T>::addSum(std::span<const T> items, Range range, T origin)
{
    if constexpr (std::is_integral_v<T>) {
        addPartOfSum(std::accumulate(items.begin(), items.end(), absl::int128(0)), origin);
    } else if (double largest = std::max(std::abs(range.min), std::abs(range.max)); largest < 0x1p1000) {
        std::array<double, numberBlockSize> rest;
        std::ranges::copy(items, rest.begin());
        while (largest > 0)
            addPartOfSum(kernels().takeLeadingSum(std::span(rest).first(items.size()), largest), origin);
    } else {
        for (const T item : items)
            addPartOfSum(item, origin);
    }
}

template <typename T>
void Moments<T>::addPartOfSum(Number part, T origin)
{
    if (part == 0)
        return;
    m_sum.addProduct({part});
    if (origin != 0)
        m_squares.addProduct({part, origin}, 1);
}

template <typename T>
void Moments<T>::addRepeated(T item, std::uint64_t count)
{
    m_count += count;
    m_zeros += item == 0 ? count : 0;
    cover({item, item});
    m_sum.addProduct({count, item});
    m_squares.addProduct({count, item, item});
}

template <typename T>
void Moments<T>::cover(Range range)
{
    // Adding zero turns -0 into 0. Which of the two came first must not show.
    m_range = {std::min(m_range.min, range.min) + T{0}, std::max(m_range.max, range.max) + T{0}};
}

template <typename T>
void Moments<T>::merge(const Moments& other)
{
    m_count += other.m_count;
    m_zeros += other.m_zeros;
    cover(other.m_range);
    m_sum += other.m_sum;
    m_squares += other.m_squares;
}

template <typename T>
double Moments<T>::mean() const
{
    return m_sum.dividedBy(Exact(m_count));
}

template <typename T>
double Moments<T>::deviation() const
{
    const Exact count(m_count);
    Exact spread = m_squares * count;
    spread += Exact(-1) * m_sum * m_sum;
    return spread.rootOfRatio(count * count);
}

template <typename T>
double Moments<T>::norm() const
{
    return m_squares.rootOfRatio(Exact(1));
}

template class Moments<float>;
template class Moments<double>;
template class Moments<std::int64_t>;
template class Moments<std::uint64_t>;

} // namespace tensorscope
