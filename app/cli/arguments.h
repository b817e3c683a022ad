#pragma once

#include "app/cli/invocation.h"

namespace tensorscope::cli {

/// Gives an exit status instead if it has already printed help, the version or a mistake.
std::variant<Arguments, ExitStatus> parseArguments(int argc, char** argv);

} // namespace tensorscope::cli
