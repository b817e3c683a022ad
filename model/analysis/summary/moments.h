#pragma once

#include "model/analysis/summary/exact.h"
#include "model/data/numbers.h"

namespace tensorscope {

/// The range, the mean and the spread of finite numbers.
template <typename T>
class Moments {
public:
    struct Range {
        T min;
        T max;
    };

    /// Adds 1 to numberBlockSize items and returns their range, unless one is not finite.
    std::optional<Range> addIfFinite(std::span<const T> items);
    void addRepeated(T item, std::uint64_t count);
    /// Widens the range.
    void cover(Range range);
    void merge(const Moments& other);

    std::uint64_t count() const { return m_count; }
    std::uint64_t zeros() const { return m_zeros; }
    /// These need at least one value.
    Range range() const { return m_range; }
    double mean() const;
    double deviation() const;
    double norm() const;

private:
    Range addExtreme(std::span<const T> items);
    void addSum(std::span<const T> items, Range range, T origin);
    void addPartOfSum(Number part, T origin);

    std::uint64_t m_count = 0;
    std::uint64_t m_zeros = 0;
    Range m_range{std::numeric_limits<T>::max(), std::numeric_limits<T>::lowest()};
    Exact m_sum;
    Exact m_squares;
};

} // namespace tensorscope
