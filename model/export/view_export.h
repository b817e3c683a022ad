#pragma once

#include "model/export/export_options.h"
#include "model/query/record_selection.h"

namespace tensorscope {

/// A log's own columns would make a table that is nearly all gaps.
bool exportsLongForm(const RecordSetInfo& records, const View& view, ExportFormat format);

/// Whether the stored payloads are written, rather than the values of their columns.
bool copiesWholeRecords(const RecordSetInfo& records, const View& view, ExportFormat format);

/// What a view shows, in the form in which this format takes it.
RecordSetPtr recordsToExport(const RecordReading& reading, const View& view, const ExportOptions& options,
                             Progress& progress, SelectionOptions selection = {});

/// Exports what a view shows of `data`, which must have been opened from its source.
ExportReport exportView(const DataSet& data, const View& view, const ExportOptions& options, Progress& progress,
                        const std::shared_ptr<const std::vector<Finding>>& findings = nullptr);

/// The tscope command that does the same, quoted for a shell.
std::string exportCommand(const View& view, const ExportOptions& options);

} // namespace tensorscope
