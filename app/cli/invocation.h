#pragma once

#include "app/cli/terminal.h"
#include "model/analysis/records/record_statistics.h"
#include "model/export/export_request.h"

namespace tensorscope::cli {

enum class ExitStatus : std::uint8_t {
    Fine,
    Faulty, ///< Damage, a finding that is an error, or a difference.
    Failed, ///< Wrong usage, or a source or an output that cannot be used.
};

class Invocation;
using Command = ExitStatus (*)(Invocation&);

struct Arguments {
    Command command = nullptr;
    std::vector<std::string> paths;
    ExportRequest request; ///< Its selections serve every command.
    bool json = false;
    SummaryOptions summary;
    Measure measure = Measure::Values;
    std::string format;
    std::string schema;
    std::string splitOfB;
    bool allSteps = false;
};

/// One run of a command: what it was asked, and the steps that all commands share.
class Invocation {
public:
    Invocation(const Arguments& given, Terminal& output, Progress& work)
        : arguments(given), terminal(output), progress(work)
    {
    }

    Source find(const std::vector<std::string>& paths, const std::string& split) const;
    /// Tells the source's warnings, and refuses options that are for the other kind of data.
    DataSet open(const Source& source) const;
    DataSet open() const { return open(find(arguments.paths, arguments.request.split)); }
    /// What the options select from that.
    DataSet openSelected(ValueForm form = ValueForm::Decoded) const;

    /// The request, with the options that both kinds share given to both.
    ExportRequest request() const;
    bool selectsAllRecords() const;

    /// Names each problem on standard error.
    ExitStatus report(std::vector<Problem> problems) const;

    const Arguments& arguments;
    Terminal& terminal;
    Progress& progress;
};

} // namespace tensorscope::cli
