#pragma once

#include "app/cli/invocation.h"
#include "model/query/view_comparison.h"

namespace tensorscope::cli {

struct TwoSides {
    View a;
    View b;
    std::variant<ComparedRecords, JudgedTensors> result;
    bool isFiltered = false; ///< By the figures of the comparison.
    std::vector<Path> inputs;
};

/// Compares what the PATH arguments and the options for B name.
TwoSides compareSides(Invocation& invocation);

} // namespace tensorscope::cli
