#pragma once

#include "model/io/path.h"
#include "model/io/progress.h"

namespace tensorscope {

/// Settings of the whole process that both programs want. Call it first.
void prepareProcess();

/// Lets the other threads of this program go before the calling one, and before those that it starts.
void lowerThreadPriority();

/// Makes Ctrl-C and termination cancel `progress`, so that work can clean up after itself.
void cancelOnInterrupt(Progress& progress);

/// Ends the process by the signal that cancelOnInterrupt() caught, as the shell expects.
[[noreturn]] void exitAsInterrupted();

/// Our folder under the one that an XDG variable names, or else under `inHome`. It may not exist yet.
Path userFolder(const char* variable, const Path& inHome);
/// With a leading "~" made the home folder, as a shell would.
Path withHomeExpanded(const std::string& path);
/// The folder of the running program.
Path programFolder();

bool standardOutputIsTerminal();
bool standardErrorIsTerminal();

} // namespace tensorscope
