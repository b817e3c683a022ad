#include "model/analysis/logs/long_form.h"

#include "model/analysis/logs/log_entries.h"
#include "model/data/log_columns.h"
#include "model/data/numbers.h"
#include "model/data/record_adapter.h"

namespace tensorscope {
namespace {

template <typename T>
void appendCell(Column& column, Row row, const T& item)
{
    column.items().append(bytesOf(item));
    column.endCell(row);
}

class LongForm final : public RecordAdapter {
public:
    explicit LongForm(RecordSetPtr log) : RecordAdapter(std::move(log)), m_info(RecordAdapter::info())
    {
        m_info.columnOrder = {"run", "tag", "step", std::string(wallTimeColumn), "value"};
        m_info.hasChosenColumns = true;
        m_info.payloadStandsAlone = false;
        m_info.messageJson = nullptr;
    }

    const RecordSetInfo& info() const override { return m_info; }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        std::atomic<std::uint64_t> delivered = 0;
        const auto workOnNumbers = [&](const Batch& events) {
            Batch numbers = numbersOf(events);
            request.columns.applyTo(numbers);
            delivered += numbers.intactCount();
            return work(numbers);
        };
        ScanReport report =
            RecordAdapter::scan({ColumnChoice::all(), request.range, request.order}, workOnNumbers, progress);
        report.intact = delivered;
        return report;
    }

private:
    Batch numbersOf(const Batch& events) const
    {
        std::vector<const Column*> tagged;
        for (const auto& column : events.columns) {
            if (tagOf(*column) && isNumeric(column->dtype()))
                tagged.push_back(column.get());
        }
        // A batch has its columns in any order.
        std::ranges::sort(tagged, {}, &Column::key);
        constexpr std::array types = {DType::String, DType::String, DType::Int64, DType::Float64, DType::Float64};
        std::array<std::shared_ptr<Column>, types.size()> columns;
        for (std::size_t i = 0; i < types.size(); ++i)
            columns.at(i) = std::make_shared<Column>(ColumnKey{m_info.columnOrder[i], types.at(i)});
        const auto& [runs, tags, steps, times, values] = columns;

        Batch numbers{.problems = events.problems};
        const EventHeads heads(m_info, events);
        const RowIndex index(tagged, events.size());
        for (Row event = 0; event < events.size(); ++event) {
            if (events.records[event].damaged)
                numbers.records.push_back(events.records[event]);
            for (const RowIndex::Cell cell : index[event]) {
                const Column& column = *tagged[cell.column];
                if (!heads.has(event) || loggedKindOf(column, cell.cell) != Logged::Number)
                    continue;
                const Row row = numbers.size();
                numbers.records.push_back(events.records[event]);
                appendCell(*runs, row, heads.run(event));
                appendCell(*tags, row, std::string_view(column.name()).substr(tagPrefix.size()));
                appendCell(*steps, row, heads.moment(event).step);
                appendCell(*times, row, heads.moment(event).wallTime);
                appendCell(*values, row, static_cast<double>(numberAt(column.values(cell.cell), 0)));
            }
        }
        if (values->cellCount() > 0)
            numbers.columns.assign(columns.begin(), columns.end());
        return numbers;
    }

    RecordSetInfo m_info;
};

} // namespace

RecordSetPtr longFormOf(RecordSetPtr log)
{
    return std::make_shared<LongForm>(std::move(log));
}

} // namespace tensorscope
