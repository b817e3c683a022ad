#pragma once

namespace tensorscope::cli {

/// All of tscope. Returns its exit status.
int run(int argc, char** argv);

} // namespace tensorscope::cli
