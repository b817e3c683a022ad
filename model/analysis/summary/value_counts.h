#pragma once

#include "model/analysis/summary/distinct_estimate.h"
#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// How often each integer or string occurs, in bounded memory.
///
/// Small whole numbers are counted in an array, and other values in a table. Both are exact until the table is full.
/// It then forgets its rarer half (Misra and Gries), which makes no count too low by more than 0.05% of all values.
class ValueCounts {
public:
    /// The bits of 64-bit integers.
    void add(std::span<const std::uint64_t> integers);
    void add(std::span<const std::string_view> strings);
    void merge(const ValueCounts& other);
    CountFigures figures(DType dtype, const SummaryOptions& options) const;

private:
    struct Entry {
        std::uint64_t key = 0; ///< An integer, or the hash of a string.
        std::uint64_t count : 63 = 0;
        bool hasText : 1 = false;
    };
    struct Text {
        std::string start;
        std::uint64_t size = 0;
    };

    std::size_t homeOf(std::uint64_t key) const { return (key * 0x9e3779b97f4a7c15 >> 40) & (m_table.size() - 1); }
    std::size_t placeOf(std::uint64_t key) const;
    void addToArray(std::span<const std::uint64_t> integers);
    std::size_t insert(std::uint64_t key);
    void addCount(std::uint64_t key, std::uint64_t count, const Text* text);
    void rebuild(std::size_t size, std::uint64_t forgotten);
    void widenArray(std::uint64_t largest);

    std::vector<std::uint64_t> m_array;
    std::vector<Entry> m_table = std::vector<Entry>(8); ///< Open addressing.
    std::vector<Text> m_texts;                          ///< Beside m_table, for strings.
    std::vector<std::uint32_t> m_used;                  ///< The places of m_table that have an entry.
    std::uint64_t m_total = 0;
    bool m_isExact = true;
    DistinctEstimate m_forgotten;
};

} // namespace tensorscope
