#pragma once

#include "app/cli/terminal.h"
#include "model/analysis/records/record_statistics.h"
#include "model/analysis/runs/run_history.h"
#include "model/export/export_options.h"
#include "model/query/record_selection.h"
#include "model/view/view_arguments.h"

namespace tensorscope::cli {

enum class ExitStatus : std::uint8_t {
    Fine,
    Faulty, ///< Damage, a finding that is an error, or a difference.
    Failed, ///< Wrong usage, or a source or an output that cannot be used.
};

class Invocation;
using Command = ExitStatus (*)(Invocation&);

/// How B of a comparison differs from A.
struct OptionsOfB {
    std::uint64_t pathsOfA = 0; ///< 0 unless given.
    std::optional<std::string> pick;
    std::optional<std::string> split;
    std::optional<std::string> where;
};

struct Arguments {
    std::string commandLine; ///< As it was given, quoted for a shell.
    std::string commandName;
    Command command = nullptr;
    std::vector<Path> paths;
    GivenOptions view;
    ExportOptions output;
    bool json = false;
    SummaryOptions summary;
    std::optional<Measure> measure;
    std::string format;
    OptionsOfB b;
    std::vector<std::string> by;
    std::vector<std::string> means;
    std::string target;
    bool allSteps = false;
    std::optional<double> tolerance;
    std::optional<LayerFigure> figure;
    std::string family;
    bool spectrum = false;
    bool byDimension = false;
    std::optional<std::uint64_t> row;
    std::optional<std::string> token;
};

/// What a command works on.
using Selected = std::variant<RecordSetPtr, TensorSetPtr>;

/// One run of a command: what it was asked, and the steps that all commands share.
class Invocation {
public:
    Invocation(const Arguments& given, Terminal& output, Progress& work)
        : arguments(given), terminal(output), progress(work)
    {
    }

    /// The options on top of a view. It refuses those that would make no difference.
    View withOptions(const View& base) const;
    /// That of the PATH arguments.
    const View& view();

    /// Tells the source's warnings, and refuses options that are for the other kind of data.
    DataSet open(const Source& source, const View& of);
    DataSet open(const View& of) { return open(of.findSource(progress), of); }
    /// For data that has been opened in another way.
    void accept(const DataSet& data, const View& of);
    /// Tells the warnings of the files that name ids.
    RecordReading read(const IndexedRecordsPtr& stored);
    /// Throws Error if the source holds tensors.
    RecordReading openRecords();
    /// Tells the warnings of marks.
    RecordSetPtr select(const RecordReading& reading, ValueForm form = ValueForm::Decoded);
    Selected openSelected(ValueForm form = ValueForm::Decoded);
    /// As they are stored. Throws Error if the source holds records.
    TensorSetPtr openTensors();
    /// Each of its saves is selected from.
    Run openRun();

    /// Names each problem on standard error.
    ExitStatus report(std::vector<Problem> problems) const;
    /// Call it last: only then is it known how many records there are.
    void warnOfMistakes() const;

    const Arguments& arguments;
    Terminal& terminal;
    Progress& progress;

private:
    std::optional<View> m_view;
    std::vector<std::pair<View, DataSet>> m_opened;
};

} // namespace tensorscope::cli
