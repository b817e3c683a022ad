#include "model/query/record_selection.h"

#include "model/analysis/checks/record_checks.h"
#include "model/analysis/content/token_text.h"
#include "model/data/record_view.h"
#include "model/formats/id_names.h"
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
                           const std::vector<Finding>* findings)
{
    std::optional<Filter> filter;
    std::vector<std::string> named = selection.columns;
    if (!selection.where.empty())
        std::ranges::copy(filter.emplace(selection.where).columns(), std::back_inserter(named));
    for (const Decoding& decoding : selection.decodings) {
        named.push_back(decoding.column);
        std::ranges::copy(decoding.sizeColumns(), std::back_inserter(named));
    }
    RecordSetInfo info = records->info();
    for (const NameFile& file : selection.names) {
        named.push_back(file.column);
        info.hints[file.column].names = readIdNames(file.path, file.use);
        info.otherInputs.push_back(file.path);
    }
    requireColumns(*records, named, progress);

    RecordSetPtr selected = decodeColumns(records, selection.decodings);
    std::map<std::string_view, const Decoding*> latest;
    for (const Decoding& decoding : selection.decodings)
        latest[decoding.column] = &decoding;
    for (const auto& [column, decoding] : latest)
        requireSomeFit(*records, *decoding, progress);
    if (filter) {
        if (filter->usesFindings())
            filter->bind(findings ? *findings : checkRecords(selected, {.hints = info.hints}, progress).findings);
        selected = filterRecords(selected, std::move(*filter));
    }
    RecordRange range = selection.rows;
    if (selection.limit)
        range.end = endOfFirst(*selected, range, *selection.limit, progress);
    return std::make_shared<RecordWindow>(selected, std::move(info), range, selection.columns);
}

RecordSetPtr withIdsNamed(RecordSetPtr selected, const std::vector<NameFile>& names)
{
    return names.empty() ? selected : std::make_shared<NamedRecordSet>(std::move(selected), names);
}

} // namespace tensorscope
