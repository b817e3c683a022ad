#pragma once

#include <QObject>

#include <algorithm>

namespace tensorscope {

/// The stretch of a long sequence that a model exposes. Qt's views cost memory for every row and fail past some tens
/// of millions, so a model shows a million above a 64-bit base.
class RowWindow : public QObject {
    Q_OBJECT

public:
    static constexpr std::uint64_t capacity = 1'000'000;

    std::uint64_t base() const { return m_base; }
    std::uint64_t total() const { return m_total; }
    int size() const { return static_cast<int>(std::min(capacity, m_total - m_base)); }

    void reset(std::uint64_t total)
    {
        m_base = 0;
        m_total = total;
        Q_EMIT moved();
    }

    void grow(std::uint64_t total)
    {
        m_total = total;
        Q_EMIT grown();
    }

    /// Moves, if it must, to hold a position below total(), and returns that position's row.
    int reveal(std::uint64_t position)
    {
        if (const std::uint64_t base = position / capacity * capacity; std::exchange(m_base, base) != base)
            Q_EMIT moved();
        return static_cast<int>(position - m_base);
    }

Q_SIGNALS:
    void moved();
    void grown();

private:
    std::uint64_t m_base = 0;
    std::uint64_t m_total = 0;
};

} // namespace tensorscope
