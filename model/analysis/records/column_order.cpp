#include "model/analysis/records/column_order.h"

#include "model/io/path.h"

namespace tensorscope {

ColumnOrder::ColumnOrder(const std::vector<std::string>& first)
{
    for (const std::string& name : first)
        m_ranks.emplace(name, m_ranks.size());
}

bool ColumnOrder::operator()(std::string_view left, std::string_view right) const
{
    const auto rankOf = [this](std::string_view name) {
        const auto found = m_ranks.find(name);
        return found == m_ranks.end() ? m_ranks.size() : found->second;
    };
    return rankOf(left) != rankOf(right) ? rankOf(left) < rankOf(right) : naturalLess(left, right);
}

bool ColumnOrder::operator()(const ColumnKey& left, const ColumnKey& right) const
{
    return left.name != right.name ? (*this)(left.name, right.name) : left.dtype < right.dtype;
}

std::vector<const Column*> ColumnOrder::sorted(const Batch& batch) const
{
    std::vector<const Column*> columns;
    columns.reserve(batch.columns.size());
    for (const auto& column : batch.columns)
        columns.push_back(column.get());
    std::ranges::sort(columns, std::cref(*this), &Column::key);
    return columns;
}

} // namespace tensorscope
