#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/view/view.h"

namespace tensorscope {

class StepCounts;
class StepRows;

/// The records of a source as a view reads them, before any is left out.
struct RecordReading {
    IndexedRecordsPtr stored;
    /// Decoded, with the names and the parser's shapes among their hints.
    IndexedRecordsPtr records;
    CheckRequest checks;
    /// Set where `records` has a row for each step, and so other numbers than `stored`.
    std::shared_ptr<const StepRows> steps;

    /// What says how many rows there are.
    IndexedRecordsPtr numbered() const;
};

/// Reads the files that the view names. Throws Error for a column that no record has, or a decoding that none fits.
/// `counts` may be those of an earlier reading with the same decodings and step columns.
RecordReading applyReading(const IndexedRecordsPtr& stored, const View& view, Progress& progress,
                           std::shared_ptr<StepCounts> counts = {});

/// Selected records with the numbers of these columns replaced by their names or dates, for printing.
RecordSetPtr withIdsNamed(RecordSetPtr selected, const std::vector<std::string>& columns);

} // namespace tensorscope
