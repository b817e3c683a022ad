#include "model/query/record_selection.h"

#include "model/analysis/checks/duplicates.h"
#include "model/analysis/checks/filter_text.h"
#include "model/analysis/checks/record_checks.h"
#include "model/analysis/content/token_text.h"
#include "model/data/record_view.h"
#include "model/formats/id_names/id_names.h"
#include "model/query/filter/filter.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

/// Some of the columns of a range of records.
class RecordWindow final : public RecordView {
public:
    RecordWindow(RecordSetPtr source, RecordSetInfo info, RecordRange range, std::vector<std::string> columns)
        : RecordView(std::move(source)), m_info(std::move(info)), m_range(range), m_columns(std::move(columns))
    {
        if (!m_columns.empty()) {
            m_info.columnOrder = m_columns;
            m_info.hasChosenColumns = true;
            m_info.payloadStandsAlone = false;
            m_info.messageJson = nullptr;
        }
    }

    const RecordSetInfo& info() const override { return m_info; }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        ScanRequest narrower{request.columns,
                             {std::max(request.range.first, m_range.first), std::min(request.range.end, m_range.end)},
                             request.ordered};
        if (!m_columns.empty()) {
            std::vector<std::string> both;
            std::ranges::copy_if(m_columns, std::back_inserter(both),
                                 [&](const std::string& name) { return request.columns.includes(name); });
            narrower.columns = ColumnChoice::only(both);
        }
        return RecordView::scan(narrower, work, progress);
    }

private:
    RecordSetInfo m_info;
    RecordRange m_range;
    std::vector<std::string> m_columns;
};

class NamedRecordSet final : public RecordView {
public:
    NamedRecordSet(RecordSetPtr source, std::vector<NameFile> names)
        : RecordView(std::move(source)), m_names(std::move(names))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return RecordView::scan(request, [&](const Batch& batch) { return work(named(batch)); }, progress);
    }

private:
    Batch named(Batch batch) const
    {
        for (std::shared_ptr<const Column>& column : batch.columns) {
            if (!isInteger(column->dtype()) || std::ranges::count(m_names, column->name(), &NameFile::column) == 0)
                continue;
            const IdNames& names = *info().hints.at(column->name()).names;
            auto texts = std::make_shared<Column>(ColumnKey{column->name(), DType::String});
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                const Array text = namedCell(column->array(cell), names);
                texts->addCell(column->rowOf(cell), text);
                batch.owners.push_back(text.owner);
            }
            column = std::move(texts);
        }
        return batch;
    }

    std::vector<NameFile> m_names;
};

/// The number after that of the `limit`th record that is delivered.
RecordNumber endOfFirst(const RecordSet& records, RecordRange range, std::uint64_t limit, Progress& progress)
{
    RecordNumber end = limit == 0 ? range.first : range.end;
    const auto work = [&](const Batch& batch) {
        std::vector<RecordNumber> numbers;
        for (const RecordOrigin& record : batch.records) {
            if (!record.damaged)
                numbers.push_back(record.number);
        }
        return [&, numbers = std::move(numbers)] {
            if (limit > 0 && numbers.size() >= limit)
                end = numbers[limit - 1] + 1;
            limit -= std::min<std::uint64_t>(limit, numbers.size());
            return limit > 0;
        };
    };
    records.scan({ColumnChoice::only({}), range}, work, progress);
    return end;
}

RowSet numbersOf(const RecordSet& records, Progress& progress)
{
    RowSet numbers;
    const auto work = [&numbers](const Batch& batch) {
        return [&numbers, origins = batch.records] {
            for (const RecordOrigin& origin : origins)
                numbers.add(origin.number);
            return true;
        };
    };
    records.scan({.columns = ColumnChoice::only({})}, work, progress);
    return numbers;
}

std::string filterForRange(RecordRange range)
{
    return bothFilters(range.first == 0 ? "" : fmt::format("row() >= {}", range.first),
                       range.end == RecordRange::noEnd ? "" : fmt::format("row() < {}", range.end));
}

/// Answers the calls of finding() in a filter.
class FindingLookup {
public:
    FindingLookup(RecordSetPtr records, const std::vector<Finding>* known, Progress& progress)
        : m_records(std::move(records)), m_progress(progress)
    {
        if (known)
            m_findings[""] = *known;
    }

    RowSet recordsOf(const FindingQuery& query)
    {
        requireMeaning(query);
        const auto checked = [&] { return selectRecords(m_records, {.where = query.among}, m_progress); };
        if (query.id == "duplicate" && !query.columns.empty())
            return findDuplicates(*checked(), query.columns, m_progress);
        if (!m_findings.contains(query.among))
            m_findings[query.among] = checkRecords(checked(), {}, m_progress).findings;
        RowSet records;
        for (const Finding& finding : m_findings[query.among]) {
            if (finding.id == query.id &&
                (query.columns.empty() || std::ranges::count(query.columns, finding.column) > 0))
                records.add(finding.records);
        }
        return records;
    }

private:
    /// A check that cannot run finds nothing, which would pass for good news.
    void requireMeaning(const FindingQuery& query) const
    {
        const auto namesIds = [&query](const auto& entry) {
            const ColumnHint& hint = entry.second;
            const bool areTokens = hint.names && hint.names->use == IdNames::Use::Vocabulary;
            return (hint.names || hint.classCount) && areTokens == (query.id == "token-unknown");
        };
        if (query.id.ends_with("-unknown") && std::ranges::none_of(m_records->info().hints, namesIds))
            throw Error("\"{}\" needs names for the ids of a column, and none are loaded.", query.id);
        const auto isOfSchema = [](const auto& entry) { return entry.second.shape.has_value(); };
        if (query.id.starts_with("schema-") && !m_findings.contains("") &&
            std::ranges::none_of(m_records->info().hints, isOfSchema))
            throw Error("\"{}\" needs a parser configuration, and none is loaded.", query.id);
        const bool isOfBoxes =
            query.id.starts_with("box-") || query.id == "lists-uneven"; // Four columns have one name.
        if (!isOfBoxes)
            requireColumns(*m_records, query.columns, m_progress);
    }

    RecordSetPtr m_records;
    Progress& m_progress;
    std::map<std::string, std::vector<Finding>> m_findings; ///< By the filter for the records that were checked.
};

} // namespace

RecordRange parseRows(std::string_view text)
{
    std::string first;
    std::string end;
    if (!RE2::FullMatch(text, R"(\s*(\d{0,19})\s*:\s*(\d{0,19})\s*)", &first, &end))
        throw Error("--rows {}: write A:B, such as 100:200, with numbers from 0. Either may be left out.", text);
    const RecordRange range{first.empty() ? 0 : std::stoull(first),
                            end.empty() ? RecordRange::noEnd : std::stoull(end)};
    if (range.end < range.first)
        throw Error("--rows {}: the range ends before it starts.", text);
    return range;
}

RecordSetPtr selectRecords(const RecordSetPtr& records, const RecordSelection& selection, Progress& progress,
                           const std::vector<Finding>* findings, ValueForm form)
{
    std::optional<Filter> filter;
    if (!selection.where.empty())
        filter.emplace(selection.where);
    std::vector<std::string> named = selection.columns;
    if (filter)
        std::ranges::copy(filter->columns(), std::back_inserter(named));
    for (const Decoding& decoding : selection.decodings) {
        named.push_back(decoding.column);
        std::ranges::copy(decoding.sizeColumns(), std::back_inserter(named));
    }

    RecordSetInfo info = records->info();
    for (const NameFile& file : selection.names) {
        const std::shared_ptr<const IdNames> names = readIdNames(file.path, file.use, progress);
        named.push_back(file.column);
        info.hints[file.column].names = names;
        info.otherInputs.push_back(file.path);
        if (!names->warning.empty())
            info.warnings.push_back(names->warning);
    }
    std::vector<Decoding> decodings = std::exchange(info.describedDecodings, {});
    std::ranges::copy(selection.decodings, std::back_inserter(decodings));
    const RecordSetPtr decoded = std::make_shared<RecordWindow>(decodeColumns(records, decodings), info, RecordRange(),
                                                                std::vector<std::string>());

    if (filter)
        filter->bindNames(info.hints);
    const ColumnTypes types = requireColumns(
        *decoded, named, progress, [&filter](const ColumnTypes& soFar) { return !filter || filter->fitsTypes(soFar); });
    for (const Decoding& decoding : latestForEachColumn(selection.decodings))
        requireSomeFit(*records, decoding, progress);

    RecordSetPtr selected = decoded;
    if (filter) {
        filter->requireTypes(types);
        FindingLookup lookup(decoded, findings, progress);
        filter->bindFindings([&lookup](const FindingQuery& query) { return lookup.recordsOf(query); });
        selected = filterRecords(decoded, std::move(*filter));
    }
    const std::vector<Decoding> delivered = form == ValueForm::Stored ? std::vector<Decoding>() : selection.decodings;
    if (form != ValueForm::Decoded && delivered != decodings) {
        const RecordSetPtr plainer = decodeColumns(records, delivered);
        selected = filter ? filterRecords(plainer, Filter::ofRecords(numbersOf(*selected, progress))) : plainer;
    }

    RecordRange range = selection.rows;
    if (selection.limit)
        range.end = endOfFirst(*selected, range, *selection.limit, progress);
    info.selectedBy = bothFilters(filterForRange(range), selection.where);
    return std::make_shared<RecordWindow>(selected, std::move(info), range, selection.columns);
}

RecordSetPtr withIdsNamed(RecordSetPtr selected, const std::vector<NameFile>& names)
{
    return names.empty() ? selected : std::make_shared<NamedRecordSet>(std::move(selected), names);
}

} // namespace tensorscope
