#pragma once

#include "model/export/export_options.h"
#include "model/formats/source.h"
#include "model/query/record_selection.h"
#include "model/query/tensor_selection.h"

namespace tensorscope {

/// A whole export as a value, which the window and tscope both run.
struct ExportRequest {
    std::vector<Path> paths;
    std::string split;
    DecodeAs as;
    RecordSelection records;
    TensorSelection tensors;
    ExportOptions options;

    /// `data` must have been opened from `paths`.
    ExportReport run(const DataSet& data, Progress& progress, const std::vector<Finding>* findings = nullptr) const;
    /// The tscope command that does the same, quoted for a shell.
    std::string command() const;
};

} // namespace tensorscope
