#include "model/query/split_column.h"

#include "model/data/record_adapter.h"

namespace tensorscope {
namespace {

class SplitRecordSet final : public RecordAdapter {
public:
    SplitRecordSet(RecordSetPtr source, std::string column, std::vector<Filter> classes)
        : RecordAdapter(std::move(source)), m_column(std::move(column)), m_classes(std::move(classes))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        ScanRequest wider{ColumnChoice::only({m_column}), request.range, request.order};
        for (const Filter& filter : m_classes)
            wider.columns = filter.addNeeds(wider.columns);
        const auto workOnClasses = [&](const Batch& batch) {
            Batch dealt{.records = batch.records, .problems = batch.problems};
            const Batch own = batch.only(m_column);
            for (std::size_t i = 0; i < m_classes.size(); ++i)
                addClass(own, m_classes[i].select(batch, progress), std::to_string(i), dealt);
            request.columns.applyTo(dealt);
            return work(dealt);
        };
        return RecordAdapter::scan(wider, workOnClasses, progress);
    }

private:
    static void addClass(const Batch& own, const std::vector<Row>& rows, const std::string& name, Batch& dealt)
    {
        for (const auto& column : own.columns) {
            const auto part = std::make_shared<Column>(ColumnKey{name, column->dtype()});
            for (const Row row : rows) {
                if (const std::optional<std::size_t> cell = column->cellOf(row)) {
                    part->items().append(column->values(*cell).bytes());
                    part->endCell(row);
                }
            }
            if (part->cellCount() > 0)
                dealt.columns.push_back(part);
        }
    }

    std::string m_column;
    std::vector<Filter> m_classes;
};

} // namespace

RecordSetPtr splitColumn(RecordSetPtr records, std::string column, std::vector<Filter> classes)
{
    return std::make_shared<SplitRecordSet>(std::move(records), std::move(column), std::move(classes));
}

} // namespace tensorscope
