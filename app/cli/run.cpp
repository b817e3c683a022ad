#include "app/cli/run.h"

#include "app/cli/arguments.h"
#include "app/cli/error_text.h"
#include "model/data/text.h"
#include "model/io/process.h"

namespace tensorscope::cli {
namespace {

ExitStatus runCommand(const Arguments& arguments, Progress& progress)
{
    Terminal terminal(progress);
    Invocation invocation(arguments, terminal, progress);
    try {
        const ExitStatus status = arguments.command(invocation);
        invocation.warnOfMistakes();
        terminal.flush();
        return status;
    } catch (const FilterError& error) {
        terminal.tellLines(pointAtError(error));

    } catch (const Damage& damage) {
        terminal.tell(damage.what());
        return ExitStatus::Faulty;
    } catch (const Error& error) {
        terminal.tellLines(errorText(error));
    } catch (const std::bad_alloc&) {
        terminal.tellLines(errorText(Error({ErrorCode::OutOfMemory}, "There is not enough memory for this.")));
    } catch (const Cancelled&) {
        if (!progress.isCancelled())
            return ExitStatus::Fine; // A closed pipe.
        terminal.tell("Interrupted. No file was written or changed.");
    } catch (const std::exception& error) {
        terminal.tell(error.what());
    }
    return ExitStatus::Failed;
}

} // namespace

int run(int argc, char** argv)
{
    prepareProcess();
    const std::variant<Arguments, ExitStatus> parsed = parseArguments(argc, argv);
    if (const auto* status = std::get_if<ExitStatus>(&parsed))
        return static_cast<int>(*status);
    static Progress progress; // Outlives any signal.
    const ExitStatus status = runCommand(std::get<Arguments>(parsed), progress);
    if (progress.isCancelled() && status == ExitStatus::Failed)
        exitAsInterrupted();
    return static_cast<int>(status);
}

} // namespace tensorscope::cli
