#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/formats/source.h"

/// What is known about a source as a whole, for `tscope info` and the window's details alike.
namespace tensorscope {

/// Counts are left out of it until they are known.
Json describeRecords(const IndexedRecordSet& records);
Json describeTensors(const TensorSetInfo& tensors);
/// Either of those, with its saves or splits.
Json describeSource(const Source& source, const DataSet& data);
Json describeTensor(const TensorSet& tensors, TensorId id);

Json problemJson(const Problem& problem);

/// "gzip", or "none" or "mixed".
std::string compressionOf(const RecordSetInfo& info);

Json describeGraph(const ModelGraph& graph);

/// Nothing if there is no graph, or if it cannot be read. That adds to `problems`.
std::optional<ModelGraph> tryToReadGraph(const TensorSetInfo& tensors, std::vector<Problem>& problems,
                                         const Progress& progress);

} // namespace tensorscope
