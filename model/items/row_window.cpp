#include "model/items/row_window.h"

namespace tensorscope {

RowWindow::RowWindow()
{
    m_nextStep.setSingleShot(true);
    connect(&m_nextStep, &QTimer::timeout, this, [this] { grow(m_total); });
}

void RowWindow::reset(std::uint64_t total)
{
    m_total = total;
    moveTo(0);
}

void RowWindow::grow(std::uint64_t total)
{
    constexpr std::uint64_t step = 200'000; // Views take some milliseconds over this many.
    m_total = total;
    growTo(m_size + step);
}

int RowWindow::reveal(std::uint64_t position)
{
    if (const std::uint64_t base = position / capacity * capacity; base != m_base)
        moveTo(base);
    else if (position - m_base >= m_size)
        growTo(capacity);
    return static_cast<int>(position - m_base);
}

void RowWindow::moveTo(std::uint64_t base)
{
    m_base = base;
    m_size = fullSize();
    Q_EMIT moved();
}

void RowWindow::growTo(std::uint64_t size)
{
    m_size = std::min(size, fullSize());
    if (m_size < fullSize())
        m_nextStep.start(15);
    Q_EMIT grown();
}

} // namespace tensorscope
