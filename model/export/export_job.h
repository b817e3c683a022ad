#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/export/export_options.h"
#include "model/io/output.h"

#include <mutex>

namespace tensorscope {

/// What every writer works with.
struct ExportJob {
    /// Unwinds an export that met damage which it may not skip.
    struct Refused : std::exception {};
    /// Unwinds one that has to start again, since records that it has written have turned out to be in doubt.
    struct Outdated : std::exception {};

    const ExportOptions& options;
    Progress& progress;
    Output* output = nullptr; ///< Null where a writer only prints.
    ExportReport report;
    std::atomic<std::uint64_t> defusedCells = 0;
    std::mutex noteMutex;

    /// Takes the outcome of a pass over the source.
    void accept(const ScanReport& scan);
    /// Each text is kept once. Thread-safe.
    void note(const std::string& text);
    void leaveOut(const TensorInfo& tensor);
    void writeOneFile(const std::function<void(FileSink&)>& write) const;

    /// The dtype after --dtype.
    DType dtypeFor(const TensorInfo& tensor) const;
    /// Streams a tensor's values, converted to dtypeFor() and then to `dtype`. `prepare` may turn each chunk into
    /// text, on any core.
    void stream(const TensorSet& tensors, TensorId id, DType dtype, const std::function<void(const Array&)>& consume,
                const std::function<Buffer(Values, std::uint64_t firstItem)>& prepare = {});
};

} // namespace tensorscope
