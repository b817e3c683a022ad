#pragma once

#include "model/analysis/content/steps.h"
#include <deque>

namespace tensorscope {

inline constexpr std::string_view recordNumberColumn = "record";
inline constexpr std::string_view stepNumberColumn = "step";

/// Turns records into batches with a row for each step.
class StepBatches {
public:
    /// Some of a record's steps, and the number of the row that its step 0 has.
    struct Wanted {
        RecordNumber firstRow = 0;
        std::size_t first = 0;
        std::size_t end = 0;
    };

    explicit StepBatches(ColumnChoice columns) : m_columns(std::move(columns)) {}

    /// `steps` are those of that row. A record that is damaged gives rows that are.
    void add(const Batch& batch, Row row, const Steps& steps, Wanted wanted);
    bool isEmpty() const { return m_pieces.empty(); }
    /// The next rows. What a record has once is repeated for each step, so they may not all fit one batch.
    Batch take();
    /// Makes what is left independent of the batch that it came from.
    void detach();

private:
    struct Piece {
        RecordOrigin origin;
        std::string damage;
        std::vector<NamedArray> lists;
        std::vector<NamedArray> repeated;
        Wanted wanted;
    };

    std::vector<NamedArray> chosenOf(const std::vector<NamedArray>& cells) const;

    ColumnChoice m_columns;
    std::deque<Piece> m_pieces;
};

} // namespace tensorscope
