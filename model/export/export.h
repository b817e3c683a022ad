#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/export/export_options.h"

/// Output appears under its name only when it is complete and flushed. If these throw, for Error or Cancelled, any
/// older file of that name is as it was and nothing is left behind.
namespace tensorscope {

ExportReport exportRecords(const RecordSet& records, const ExportOptions& options, Progress& progress);
struct ExportPart {
    const RecordSet* records;
    Path output;
};

/// Several outputs in place of the options' own, all or none. Columns get the types that fit `whole`.
ExportReport exportRecords(std::span<const ExportPart> parts, const RecordSet& whole, const ExportOptions& options,
                           Progress& progress);
ExportReport exportTensors(const TensorSetPtr& tensors, const ExportOptions& options, Progress& progress);

} // namespace tensorscope
