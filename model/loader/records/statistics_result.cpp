#include "model/loader/records/statistics_result.h"

#include "model/loader/distribution.h"

namespace tensorscope {

StatisticsResult::StatisticsResult(const SelectionResult& selection, Activity& activity)
    : Result(activity, tr("Summarising")), m_selection(selection)
{
    connect(&selection, &Result::changed, this, &StatisticsResult::refresh);
}

const ColumnStatistics* StatisticsResult::of(std::string_view column) const
{
    const auto found = m_byName.find(column);
    return found == m_byName.end() ? nullptr : found->second;
}

void StatisticsResult::refresh()
{
    Job& job = freshJob();
    if (const RecordSetPtr& records = m_selection.records()) {
        const auto work = [records](Job::Context& context, const auto& report) {
            return summariseRecords(*records, {.options = {.commonest = plottedCategories}, .partial = report},
                                    context.progress);
        };
        const auto takeSome = [this](RecordStatistics statistics) { take(std::move(statistics)); };
        job.start(work, takeSome, takeSome);
    }
    take({});
}

void StatisticsResult::take(RecordStatistics statistics)
{
    discard(std::exchange(m_statistics, std::make_shared<const RecordStatistics>(std::move(statistics))));
    m_byName.clear();
    for (const ColumnStatistics& column : m_statistics->columns) {
        const ColumnStatistics*& kept = m_byName[column.profile.key.name];
        if (!kept || column.profile.weight() > kept->profile.weight())
            kept = &column;
    }
    if (m_statistics->isComplete)
        m_problems = m_statistics->report.problems;
    Q_EMIT changed();
}

} // namespace tensorscope
