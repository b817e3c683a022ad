#include "model/query/finding_lookup.h"

#include "model/analysis/checks/duplicates.h"
#include "model/analysis/records/column_profile.h"
#include "model/query/record_selection.h"

namespace tensorscope {
namespace {

bool hasBoxes(const RecordReading& reading, Progress& progress)
{
    std::vector<std::string> names;
    for (const ColumnProfile& column : profileRecords(*reading.records, ColumnChoice::all(), progress).columns)
        names.push_back(column.key.name);
    return findBoxColumns(names, reading.records->info().hints, reading.checks.boxes, reading.checks.boxClasses)
        .has_value();
}

} // namespace

FindingLookup::FindingLookup(const RecordReading& reading, const std::vector<Mark>& marks,
                             const std::vector<Finding>* known, Progress& progress)
    : m_reading(reading), m_marks(marks), m_progress(progress)
{
    if (known)
        m_findings[""] = *known;
}

RowSet FindingLookup::recordsOf(const FindingQuery& query)
{
    requireMeaning(query);
    const View checked{.where = query.among, .marks = m_marks};
    if (query.id == "duplicate")
        return findDuplicates(*selectRecords(m_reading, checked, m_progress), query.columns, m_progress);
    if (!m_findings.contains(query.among))
        m_findings[query.among] = checkSelection(m_reading, checked, m_progress).findings;
    RowSet records;
    for (const Finding& finding : m_findings[query.among]) {
        if (finding.id == query.id && (query.columns.empty() || std::ranges::count(query.columns, finding.column) > 0))
            records.add(finding.records);
    }
    if (records.empty() && query.id.starts_with("box-") && !hasBoxes(m_reading, m_progress))
        throw Error("\"{}\" needs boxes, and no columns are known to hold any.", query.id);
    return records;
}

void FindingLookup::requireMeaning(const FindingQuery& query) const
{
    const auto namesIds = [&query](const auto& entry) {
        const ColumnHint& hint = entry.second;
        const bool areTokens = hint.names && hint.names->use == IdNames::Use::Vocabulary;
        return (hint.names || hint.classCount) && areTokens == (query.id == "token-unknown");
    };
    if (query.id.ends_with("-unknown") && std::ranges::none_of(m_reading.records->info().hints, namesIds))
        throw Error("\"{}\" needs names for the ids of a column, and none are loaded.", query.id);
    const bool isOfSchema = query.id.starts_with("schema-");
    if (isOfSchema && !m_reading.checks.schema)
        throw Error("\"{}\" needs a parser configuration, and none is loaded.", query.id);
    // Four columns of boxes have one name, and a parser may ask for a column that no record has.
    const bool isOfBoxes = query.id.starts_with("box-") || query.id == "lists-uneven";
    if (!isOfBoxes && !isOfSchema)
        requireColumns(*m_reading.records, query.columns, m_progress);
}

} // namespace tensorscope
