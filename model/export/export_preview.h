#pragma once

#include "model/export/view_export.h"

namespace tensorscope {

struct ExportPreview {
    std::string text; ///< The first lines, or the names that will be written. Safe to show.
    /// For a format that is a table: the names of its columns, and then its first rows.
    std::vector<std::vector<std::string>> table;
    std::uint64_t estimatedBytes = 0;
};

/// Tries the export on its first few records, in a temporary folder. `records` is how many it will have in all.
ExportPreview previewExport(const DataSet& data, View view, const ExportOptions& options, std::uint64_t records,
                            Progress& progress, const std::shared_ptr<const std::vector<Finding>>& findings);

/// Records or a box of a matrix as TSV for the clipboard. A single cell comes without a header.
std::string recordsForClipboard(const RecordSet& records, Progress& progress);
std::string matrixForClipboard(const Array& matrix);
/// Text that no spreadsheet will run, unless it is just a number.
std::string textForClipboard(const std::string& text);

} // namespace tensorscope
