#include "model/query/step_counts.h"

namespace tensorscope {

StepCounts::State StepCounts::state() const
{
    const std::scoped_lock lock(m_mutex);
    return {m_starts.size() - 1, m_starts.back(), m_isComplete};
}

RecordNumber StepCounts::startOf(RecordNumber record) const
{
    const std::scoped_lock lock(m_mutex);
    return m_starts[std::min<RecordNumber>(record, m_starts.size() - 1)];
}

RecordNumber StepCounts::recordOf(RecordNumber row) const
{
    const std::scoped_lock lock(m_mutex);
    return std::ranges::upper_bound(m_starts, row) - m_starts.begin() - 1;
}

void StepCounts::add(RecordNumber record, std::uint64_t rows)
{
    const std::scoped_lock lock(m_mutex);
    if (record + 1 == m_starts.size())
        m_starts.push_back(m_starts.back() + rows);
}

void StepCounts::noteComplete()
{
    const std::scoped_lock lock(m_mutex);
    m_isComplete = true;
}

} // namespace tensorscope
