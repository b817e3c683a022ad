#pragma once

#include "model/query/filter/parser.h"
#include "model/query/filter/value_list.h"

#include <absl/container/flat_hash_map.h>

namespace tensorscope {

/// Works out a filter's expressions for one row of a batch after another, in time that is linear in the row.
class Evaluator {
public:
    /// All of these must outlive it.
    Evaluator(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files,
              const Progress& progress);

    /// Rows must be taken in order.
    void moveTo(Row row);
    bool holds(const Expression& node);
    /// Valid for as long as the batch is.
    ValueList valueOf(const Expression& node);

private:
    struct Cursor {
        const Column* column;
        std::size_t slot;
        std::size_t cell = 0;
    };

    template <typename Visit>
    bool anyPair(const ValueList& a, const ValueList& b, Visit visit);
    void countStep();

    bool isTruthy(const ValueList& list);
    ValueList itemsOf(const Expression& column) const;
    ValueList mapped(Expression::Op op, const ValueList& list);
    ValueList calculated(const Expression& node);
    ValueList chosen(const Expression& node);
    ValueList hashed(const Expression& node);
    bool isFoundBy(const Expression& search);
    ValueList ofWholeLists(const Expression& node);
    ValueList reduced(const Expression& node);
    bool compare(Expression::Op op, const ValueList& left, const ValueList& right);
    bool isInSet(const ValueList& list, const ConstantSet& constants);
    bool matches(const ValueList& list, const re2::RE2& pattern);
    std::optional<std::size_t> itemCountIn(const Expression& node) const;
    bool hasCellIn(const Expression& node) const;
    bool holdsItemByItem(const Expression& node, bool forAll);

    const Batch& m_batch;
    std::span<const RecordFile> m_files;
    const Progress& m_progress;
    std::vector<Cursor> m_cursors;
    std::vector<std::optional<Values>> m_cells;
    const RecordOrigin* m_record = nullptr;
    std::optional<std::size_t> m_item;                                 ///< Inside any() and all().
    absl::flat_hash_map<const Expression*, ValueList> m_wholeLists;    ///< What has been worked out there for this row.
    absl::flat_hash_map<const Expression*, std::vector<bool>> m_found; ///< By each search, for each row.
    std::uint32_t m_steps = 0;
};

} // namespace tensorscope
