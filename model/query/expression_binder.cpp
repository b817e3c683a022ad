#include "model/query/expression_binder.h"
#include "model/query/step_rows.h"

namespace tensorscope {

ExpressionBinder::ExpressionBinder(const RecordReading& reading, const std::vector<Mark>& marks,
                                   const std::vector<Finding>* findings, Progress& progress)
    : m_reading(reading), m_marks(marks), m_progress(progress), m_lookup(reading, marks, findings, progress)
{
}

ColumnTypes ExpressionBinder::bind(const std::vector<Filter*>& expressions, std::vector<std::string> others)
{
    for (Filter* each : expressions) {
        each->bindNames(m_reading.records->info().hints);
        std::ranges::copy(each->columns(), std::back_inserter(others));
    }
    const ColumnTypes types =
        requireColumns(*m_reading.records, others, m_progress, [&expressions](const ColumnTypes& soFar) {
            return std::ranges::all_of(expressions, [&soFar](const Filter* each) { return each->fitsTypes(soFar); });
        });
    for (Filter* each : expressions) {
        each->requireTypes(types);
        each->bindFindings([this](const FindingQuery& query) { return m_lookup.recordsOf(query); });
        if (!each->usesMarks())
            continue;
        if (!m_found)
            m_found = findMarks(*m_reading.stored, m_marks, m_progress);
        each->bindMarks(m_reading.steps ? m_reading.steps->rowsOf(m_found->records(), m_progress) : m_found->records());
    }
    return types;
}

Filter ExpressionBinder::bound(const std::string& filter)
{
    Filter parsed(filter);
    bind({&parsed});
    return parsed;
}

std::vector<std::string> ExpressionBinder::warnings() const
{
    if (m_found && m_marks.empty())
        return {"marked() holds for no record, since the view has no marks."};
    return m_found && !m_found->warning().empty() ? std::vector{m_found->warning()} : std::vector<std::string>();
}

} // namespace tensorscope
