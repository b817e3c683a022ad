#pragma once

#include "model/analysis/checks/finding.h"

namespace tensorscope {

/// All that is known to be wrong with what a view shows.
struct Troubles {
    std::vector<std::string> warnings;
    std::vector<Problem> problems;
    std::vector<Finding> findings;
    std::size_t waived = 0;
    bool areValuesChecked = false;

    std::size_t count() const { return problems.size() + findings.size() + warnings.size(); }
};

} // namespace tensorscope
