#pragma once

#include "model/view/view_arguments.h"

#include <CLI/CLI.hpp>

namespace tensorscope {

/// Adds an option that is passed to `take` each time it is given.
CLI::Option* addRepeatedOption(CLI::App& command, const std::string& name, const std::string& help,
                               const std::function<void(const std::string&)>& take);

/// Adds an option for each field of these parts of a view.
void addViewOptions(CLI::App& command, ViewParts parts, GivenOptions& given);

} // namespace tensorscope
