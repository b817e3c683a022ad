#pragma once

#include "model/export/export_options.h"
#include "model/query/record_selection.h"

namespace tensorscope {

/// A log's own columns would make a table that is nearly all gaps.
bool exportsLongForm(const RecordSetInfo& records, const View& view, ExportFormat format);

/// Exports what a view shows of `data`, which must have been opened from its source.
ExportReport exportView(const DataSet& data, const View& view, const ExportOptions& options, Progress& progress,
                        const std::shared_ptr<const std::vector<Finding>>& findings = nullptr);

/// The tscope command that does the same, quoted for a shell.
std::string exportCommand(const View& view, const ExportOptions& options);

} // namespace tensorscope
