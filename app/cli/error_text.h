#pragma once

#include "model/io/error.h"

namespace tensorscope::cli {

/// An error with its remedy in terms of options, as lines that are safe to print.
std::string errorText(const Error& error);

} // namespace tensorscope::cli
