#pragma once

#include "model/analysis/checks/finding.h"
#include "model/analysis/checks/parser_schema.h"
#include "model/analysis/content/box_choice.h"

namespace tensorscope {

struct CheckRequest {

    std::shared_ptr<const ParserSchema> schema;
    std::optional<BoxChoice> boxes; ///< Unset to go by the conventions.
    std::string boxClasses;
    /// The same records as a parser would get them, if those that are checked have been decoded.
    RecordSetPtr asStored;
};

struct CheckReport {
    std::vector<Finding> findings;
    std::vector<Problem> problems;
    std::size_t waived = 0;
    std::string checked; ///< A filter for the records that were checked. Empty if all were.
    std::uint64_t checkedCount = 0;
};

/// What is wrong with the values of a data set. Serialized tensors are looked into unasked.
CheckReport checkRecords(const RecordSetPtr& records, const CheckRequest& request, Progress& progress);
} // namespace tensorscope
