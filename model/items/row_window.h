#pragma once

#include <QTimer>

#include <algorithm>

namespace tensorscope {

/// The stretch of a long sequence that a model exposes. Qt's views cost memory for every row and fail past some tens
/// of millions, so a model shows a million above a 64-bit base.
class RowWindow : public QObject {
    Q_OBJECT

public:
    static constexpr std::uint64_t capacity = 1'000'000;

    RowWindow();

    std::uint64_t base() const { return m_base; }
    std::uint64_t total() const { return m_total; }
    int size() const { return static_cast<int>(m_size); }

    void reset(std::uint64_t total);
    /// size() follows in steps, between which the views get their turn.
    void grow(std::uint64_t total);
    /// Moves, if it must, to hold a position below total(), and returns that position's row.
    int reveal(std::uint64_t position);

Q_SIGNALS:
    void moved();
    void grown();

private:
    std::uint64_t fullSize() const { return std::min(capacity, m_total - m_base); }
    void moveTo(std::uint64_t base);
    void growTo(std::uint64_t size);

    std::uint64_t m_base = 0;
    std::uint64_t m_total = 0;
    std::uint64_t m_size = 0;
    QTimer m_nextStep;
};

} // namespace tensorscope
