#pragma once

#include "model/analysis/summary/count_table.h"
#include "model/analysis/summary/distinct_estimate.h"
#include "model/analysis/summary/recount.h"
#include "model/analysis/summary/summary.h"
#include "model/analysis/summary/text_store.h"

#include <absl/container/flat_hash_set.h>

namespace tensorscope {

/// How often each integer or string occurs, in bounded memory.
///
/// Ids are counted in an array, and other values in a table, which is exact up to mostExactValues different ones. Past
/// that it keeps forgetting its rarer values (Misra and Gries), and only those that make up a thousandth of the whole
/// are reported. Either way, the figures do not depend on the order of adding and merging.
class ValueCounts {
public:
    /// The bits of 64-bit integers.
    void add(std::span<const std::uint64_t> integers);
    void add(std::span<const std::string_view> strings);
    void merge(const ValueCounts& other);

    bool isExact() const { return m_forgottenEach == 0; }
    /// Every integer, while it is exact.
    template <typename T>
    Buckets<T> buckets() const;
    /// The values that may be common, but whose counts are not known exactly.
    std::vector<std::uint64_t> uncertainKeys() const;
    /// Leaves those out, unless they are in `recount`.
    CountFigures figures(DType dtype, const SummaryOptions& options, const Recount* recount) const;

private:
    struct Text {
        const TextStore* store;
        std::uint32_t place;
        std::uint32_t keptBytes;
        std::uint64_t size;
    };

    template <typename Visit>
    void forEachCount(Visit visit) const;
    std::uint64_t arrayLimit() const;
    void addToArray(std::span<const std::uint64_t> integers);
    void widenArray(std::uint64_t index);
    void keepText(std::uint64_t key, std::string_view string);
    bool isFull() const;
    void forgetRareValues();
    bool knowsCountOf(std::uint64_t key) const;
    bool isCommon(std::uint64_t count) const;
    CommonValue valueOf(std::uint64_t key, std::uint64_t count, DType dtype) const;

    std::uint64_t m_total = 0;
    bool m_areStrings = false;
    std::vector<std::uint64_t> m_array;
    CountTable m_table;
    absl::flat_hash_map<std::uint64_t, Text> m_texts;
    std::shared_ptr<TextStore> m_store;
    std::vector<std::shared_ptr<const TextStore>> m_mergedStores;

    /// What has been taken off every count in the table. Those of m_neverForgotten lack exactly that much.
    std::uint64_t m_forgottenEach = 0;
    absl::flat_hash_set<std::uint64_t> m_neverForgotten;
    DistinctEstimate m_forgottenKeys;
};

} // namespace tensorscope
