#pragma once

#include "model/analysis/checks/finding.h"
#include "model/analysis/checks/parser_schema.h"
#include "model/analysis/content/boxes.h"

namespace tensorscope {

struct CheckRequest {

    std::shared_ptr<const ParserSchema> schema;
    std::optional<BoxColumns> boxes; ///< Unset to go by the conventions.
};

struct CheckReport {
    std::vector<Finding> findings;
    std::vector<Problem> problems;
};

/// What is wrong with the values of a data set. Serialized tensors are looked into unasked.
CheckReport checkRecords(const RecordSetPtr& records, const CheckRequest& request, Progress& progress);
} // namespace tensorscope
