#include "model/io/process.h"

#include "model/io/buffer.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace tensorscope {
namespace {

std::atomic<Progress*> interruptible = nullptr;
std::atomic<int> caughtSignal = SIGINT;

void onInterrupt(int number)
{
    caughtSignal = number;
    interruptible.load()->cancel();
}

} // namespace

void prepareProcess()
{
    // Scans free and allocate blocks of up to 16 MiB all the time. By default each would be mapped afresh, and
    // the page faults would cost more than the reading.
    ::mallopt(M_MMAP_THRESHOLD, 17 * MiB);
    ::mallopt(M_TRIM_THRESHOLD, 64 * MiB);
    // A limit on file size or a closed pipe then gives an error that we can report and clean up after.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
}

void lowerThreadPriority()
{
    constexpr int politeness = 5; // Enough to matter, yet not so much that a busy machine would starve the thread.
    static const int usual = ::getpriority(PRIO_PROCESS, ::getpid());
    ::setpriority(PRIO_PROCESS, ::gettid(), usual + politeness);
}

void cancelOnInterrupt(Progress& progress)
{
    interruptible = &progress;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // Without SA_RESTART, so that a call that waits, such as opening a pipe without a reader, ends too.
        struct sigaction action{};
        struct sigaction before{};
        action.sa_handler = onInterrupt;
        ::sigaction(number, &action, &before);
        if (before.sa_handler == SIG_IGN && number == SIGHUP)
            std::signal(number, SIG_IGN); // Started by nohup.
    }
}

void exitAsInterrupted()
{
    std::signal(caughtSignal, SIG_DFL);
    std::raise(caughtSignal);
    std::_Exit(128 + caughtSignal);
}

Path userFolder(const char* variable, const Path& inHome)
{
    const char* const named = std::getenv(variable);
    if (named && Path(named).is_absolute())
        return Path(named) / "tensorscope";
    return withHomeExpanded("~") / inHome / "tensorscope";
}

Path withHomeExpanded(const std::string& path)
{
    if (path != "~" && !path.starts_with("~/"))
        return path;
    const char* const home = std::getenv("HOME");
    return (home && *home ? home : "/") + path.substr(1);
}

Path programFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

bool standardOutputIsTerminal()
{
    return ::isatty(STDOUT_FILENO) != 0;
}

bool standardErrorIsTerminal()
{
    return ::isatty(STDERR_FILENO) != 0;
}

} // namespace tensorscope
