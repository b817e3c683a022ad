#pragma once

#include "model/data/row_set.h"

namespace tensorscope {

/// Which record each row of a view shows: all of them, a filter's hits, or either of those sorted.
class RowOrder {
public:
    explicit RowOrder(std::uint64_t records = 0) : m_size(records) {}
    explicit RowOrder(RowSet hits) : m_size(hits.size()), m_hits(std::move(hits)) {}
    explicit RowOrder(std::vector<RecordNumber> sorted)
        : m_size(sorted.size()), m_sorted(std::make_shared<const std::vector<RecordNumber>>(std::move(sorted)))
    {
    }

    std::uint64_t size() const { return m_size; }
    bool isSorted() const { return m_sorted != nullptr; }
    RecordNumber numberAt(std::uint64_t row) const
    {
        return m_sorted ? (*m_sorted)[row] : m_hits ? m_hits->at(row) : row;
    }

    std::optional<std::uint64_t> rowOf(RecordNumber number) const
    {
        std::uint64_t row = m_hits ? m_hits->rank(number) : number;
        if (m_sorted)
            row = std::ranges::find(*m_sorted, number) - m_sorted->begin();
        return row < m_size && numberAt(row) == number ? std::optional(row) : std::nullopt;
    }

private:
    std::uint64_t m_size;
    std::optional<RowSet> m_hits;
    std::shared_ptr<const std::vector<RecordNumber>> m_sorted;
};

} // namespace tensorscope
