#pragma once

#include "model/export/export_job.h"
#include "model/export/row_cells.h"

namespace tensorscope {

/// A row as a serialized Example. With `keepsSteps`, a column of steps becomes a feature list of a SequenceExample;
/// without, the parts of ragged and sparse cells become features of their own.
std::string encodeExample(const RowCells& cells, Row row, bool keepsSteps, ExportJob& job);

/// The stored Example or SequenceExample, with these cells in place of the columns that are `replaced`.
std::string alterExample(const RecordOrigin& record, const std::vector<std::string>& replaced, const RowCells& cells,
                         Row row, ExportJob& job);

} // namespace tensorscope
