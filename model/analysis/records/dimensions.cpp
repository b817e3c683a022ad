#include "model/analysis/records/dimensions.h"

#include "model/analysis/content/steps.h"
#include "model/analysis/records/column_profile.h"
#include "model/data/record_adapter.h"

namespace tensorscope {
namespace {

using Widths = std::map<std::string, CountRange, std::less<>>;

/// The lengths of its innermost rows.
void addWidths(const Array& cell, CountRange& widths)
{
    const Layout& layout = cell.layout;
    if (cell.values.size == 0)
        return;
    if (!isNumeric(cell.dtype()) || layout.sparse || layout.shape.empty()) {
        widths.add(1);
    } else if (layout.splits.empty() || layout.shape.size() > 1) {
        widths.add(layout.shape.back());
    } else {
        const std::vector<std::int64_t>& splits = layout.splits.back();
        for (std::size_t row = 1; row < splits.size(); ++row) {
            if (splits[row] > splits[row - 1])
                widths.add(splits[row] - splits[row - 1]);
        }
    }
}

Widths widthsIn(const Batch& batch, const RecordSetInfo& info)
{
    Widths widths;
    Batch lists;
    for (const auto& column : batch.columns) {
        if (isPerStep(info, column->name(), column->array(0))) {
            lists.columns.push_back(column);
            continue;
        }
        CountRange& own = widths[column->name()];
        for (std::size_t cell = 0; cell < (column->isScalar() ? 1 : column->cellCount()); ++cell)
            addWidths(column->array(cell), own);
    }
    for (Row row = 0; !lists.columns.empty() && row < batch.size(); ++row) {
        for (const auto& [name, list] : Steps::of(cellsOf(lists, row), info).lists) {
            if (list.layout.shape.size() == 1 && list.layout.splits.empty())
                widths[name].add(1);
            else
                addWidths(list, widths[name]);
        }
    }
    return widths;
}

void addDimensions(const Column& column, std::size_t width, Batch& batch)
{
    const std::size_t itemBytes = widthOf(column.dtype());
    for (std::size_t dimension = 0; dimension < width; ++dimension) {
        const auto own =
            std::make_shared<Column>(ColumnKey{fmt::format("{}[{}]", column.name(), dimension), column.dtype()});
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
            const std::string_view bytes = column.values(cell).bytes();
            for (std::size_t at = dimension * itemBytes; at < bytes.size(); at += width * itemBytes)
                own->items().append(bytes.substr(at, itemBytes));
            own->endCell(column.rowOf(cell));
        }
        batch.columns.push_back(own);
    }
}

class DimensionSet final : public RecordAdapter {
public:
    DimensionSet(const RecordSetPtr& source, const std::vector<std::string>& columns, Widths widths)
        : RecordAdapter(source), m_columns(columns.empty() ? ColumnChoice::all() : ColumnChoice::only(columns)),
          m_widths(std::move(widths)), m_info(source->info())
    {
        std::vector<std::string> order;
        for (const std::string& name : columns.empty() ? m_info.columnOrder : columns) {
            const auto found = m_widths.find(name);
            if (found == m_widths.end())
                order.push_back(name);
            for (std::size_t i = 0; found != m_widths.end() && i < found->second.max; ++i)
                order.push_back(fmt::format("{}[{}]", name, i));
        }
        m_info.columnOrder = std::move(order);
    }

    const RecordSetInfo& info() const override { return m_info; }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {

        const auto workOnDimensions = [&](const Batch& batch) {
            Batch split{.records = batch.records, .problems = batch.problems, .owners = batch.owners};
            for (const auto& column : batch.columns) {
                const auto found = m_widths.find(column->name());
                if (found != m_widths.end() && isNumeric(column->dtype()))
                    addDimensions(*column, found->second.max, split);
                else
                    split.columns.push_back(column);
            }
            request.columns.applyTo(split);
            return work(split);
        };
        return RecordAdapter::scan({m_columns, request.range, request.order}, workOnDimensions, progress);
    }

private:
    ColumnChoice m_columns;
    Widths m_widths;
    RecordSetInfo m_info;
};

} // namespace

RecordSetPtr splitByDimension(const RecordSetPtr& records, const std::vector<std::string>& columns, Progress& progress)
{
    Widths all;
    const auto work = [&](const Batch& batch) {
        return [&all, own = widthsIn(batch, records->info())] {
            for (const auto& [name, widths] : own)
                all[name].merge(widths);
            return true;
        };
    };
    records->scan({.order = ScanOrder::Any}, work, progress);
    std::erase_if(all, [](const auto& entry) {
        const CountRange& widths = entry.second;
        return !widths.isConstant() || widths.max < 2 || widths.max > maxDimensions;
    });
    return std::make_shared<DimensionSet>(records, columns, std::move(all));
}

} // namespace tensorscope
