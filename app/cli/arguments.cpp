#include "app/cli/arguments.h"

#include "app/cli/commands.h"
#include "app/cli/error_text.h"
#include "app/options/view_options.h"
#include "model/data/text.h"
#include "model/query/view_commands.h"

#include "model/view/field_values.h"
#include <absl/strings/numbers.h>

namespace tensorscope::cli {
namespace {

constexpr const char* examples = R"(Examples:
  tscope info data/                                  what is this?
  tscope cat data/ --split train --limit 3           the first records, as JSON Lines
  tscope count data/ --where 'label == 3 and len(tokens) > 512'
  tscope cat data/ --sort 'len(tokens)' --descending --limit 3
  tscope view data/ --where 'label == 3' -o cats.tsview
  tscope group data/ --by country --columns clicked  the rate in each country
  tscope rank data/ --target clicked                 what predicts it?
  tscope export data/ --sample 1000 -o some.parquet
  tscope verify 'train-*'                            find all damage
  tscope check run/ --all-steps                      when did the run blow up?
  tscope diff run/ckpt-8 run/ckpt-9                  what changed most?
  tscope layers model/ --figure std                  how do weights grow with depth?
  tscope curves logs/ > curves.csv
  tscope export data/ --skip-damaged -o clean.tfrecord
  tscope export model/ --weights-only --readable-names -o model.safetensors

A PATH is a file, a folder, a checkpoint prefix, a glob, name@N or a saved view.
Exit status: 0 fine; 1 damage, an error found or a difference; 2 wrong usage, or no input or output.)";

Interval parseRange(const std::string& text)
{
    const std::size_t colon = text.find(':');
    double low = 0;
    double high = 0;
    if (colon == std::string::npos || !absl::SimpleAtod(text.substr(0, colon), &low) ||
        !absl::SimpleAtod(text.substr(colon + 1), &high) || !std::isfinite(low) || !std::isfinite(high) || low >= high)
        throw Error("--range {}: write LO:HI, with LO less than HI.", text);
    return {low, high};
}

std::uint64_t parseCount(std::string_view option, const std::string& text, std::uint64_t least, std::uint64_t most)
{
    std::uint64_t count = 0;
    if (!absl::SimpleAtoi(text, &count) || count < least || count > most)
        throw Error("{} {}: write a whole number from {} to {}.", option, text, least, grouped(most));
    return count;
}

double parseTolerance(const std::string& text)
try {
    double tolerance = 0;
    field_values::parse(text, tolerance);
    return tolerance;
} catch (const Error& error) {
    throw Error("--tolerance {}: {}", text, error.what());
}

LayerFigure parseFigure(const std::string& text)
{
    if (const std::optional<LayerFigure> figure = layerFigureNamed(text))
        return *figure;
    throw Error("--figure {}: write one of {}.", text, fmt::join(layerFigureNames, ", "));
}

Measure parseMeasure(const std::string& text)
{
    if (const std::optional<Measure> measure = measureNamed(text))
        return *measure;
    throw Error("--of {}: write values, lengths or sizes.", text);
}

/// Adds options to one command.
class Options {
public:
    Options(CLI::App& command, Arguments& arguments) : m_command(command), m_arguments(arguments) {}

    Options& value(const std::string& name, const std::string& form, const std::string& help,
                   const std::function<void(const std::string&)>& take)
    {
        addRepeatedOption(m_command, name, help, take)->type_name(form);
        return *this;
    }

    Options& text(const std::string& name, const std::string& form, const std::string& help, auto& target)
    {
        m_command.add_option_function<std::string>(
                     name, [&target](const std::string& given) { target = given; }, help)
            ->type_name(form);
        return *this;
    }

    Options& flag(const std::string& name, const std::string& help, bool& target)
    {
        m_command.add_flag(name, target, help);
        return *this;
    }

    Options& json() { return flag("--json", "Print JSON", m_arguments.json); }

    Options& output(const std::string& form, const std::string& help)
    {
        value("-o,--output", form, help, [&output = m_arguments.output](auto& given) { output.output = given; });
        return flag("--force", fmt::format("Replace {} if it exists", form), m_arguments.output.replaces);
    }

private:
    CLI::App& m_command;
    Arguments& m_arguments;
};

void addCommands(CLI::App& app, std::string_view wanted, Arguments& arguments)
{
    const auto add = [&](const std::string& name, Command run, const std::string& help) {
        CLI::App* command = app.add_subcommand(name, help)->group("Commands");
        command
            ->add_option_function<std::vector<std::string>>(
                "PATH", [&arguments](const auto& paths) { arguments.paths.assign(paths.begin(), paths.end()); },
                "What to open")
            ->required()
            ->type_name("");
        command->parse_complete_callback([&arguments, name, run] {
            arguments.commandName = name;
            arguments.command = run;
        });
        if (name == wanted) // Setting up those of all commands would take longer than most commands do.
            addViewOptions(*command, partsTakenBy(name), arguments.view);
        return Options(*command, arguments);
    };
    ExportOptions& output = arguments.output;
    SummaryOptions& summary = arguments.summary;
    OptionsOfB& b = arguments.b;

    add("info", runInfo, "Show the format, the files and all stored metadata").json();
    add("ls", runLs, "List the columns or the tensors").json();
    add("cat", runCat, "Print records or tensors as JSON Lines");
    add("count", runCount, "Print the number of records or tensors");
    add("stats", runStats, "Summarise each column or tensor, with histograms")
        .json()
        .value("--bins", "N", "At most this many bins (64)",
               [&](auto& given) { summary.bins = parseCount("--bins", given, 1, maxBins); })
        .value("--range", "LO:HI", "Exactly that many bins over this range",
               [&](auto& given) { summary.range = parseRange(given); })
        .flag("--by-dimension", "Summarise each dimension of vectors by itself", arguments.byDimension)
        .value("--of", "WHAT", "Summarise values (default), lengths or sizes",
               [&](auto& given) { arguments.measure = parseMeasure(given); });
    add("verify", runVerify, "Check every checksum and length, and look for missing files").json();
    add("check", runCheck, "Find what is wrong with the values")
        .json()
        .flag("--all-steps", "Check every checkpoint of a run", arguments.allSteps);
    add("schema", runSchema, "Infer a parser configuration")
        .text("--format", "FORMAT", "text (default), binary or python", arguments.format);
    const auto addSideB = [&](Options options) {
        return options.text("--split-b", "NAME", "B's split, if it is not A's", b.split)
            .text("--pick-b", "KIND", "The same for --pick", b.pick)
            .text("--where-b", "EXPR", "The same for --where; '' is no filter", b.where)
            .value("--tolerance", "X", "Tensors with |A-B| / |A| up to X are close, which is no difference",
                   [&](auto& given) { arguments.tolerance = parseTolerance(given); })
            .value("--paths-a", "N", "The first N paths are A, and the rest B",
                   [&](auto& given) { b.pathsOfA = parseCount("--paths-a", given, 1, 1'000'000); });
    };
    const auto addKey = [&](const std::string& given) { arguments.by.push_back(given); };
    addSideB(add("diff", runDiff, "Compare two data sets or checkpoints, A and B").json());
    add("group", runGroup, "Count the records with each value, with figures of the --columns")
        .json()
        .value("--by", "EXPR", "What to group by; may be repeated", addKey);
    add("rank", runRank, "Order the columns by how much each says about a target")
        .json()
        .text("--target", "EXPR", "What is to be predicted", arguments.target);
    addSideB(add("report", runReport, "Write one page of HTML on a source, or on the comparison of two")
                 .output("FILE.html", "Where to write; - is standard output"))
        .text("--target", "EXPR", "Add what predicts this", arguments.target)
        .value("--by", "EXPR", "Add the groups by this; may be repeated", addKey)
        .value("--means", "A,B", "The columns to average in those",
               [&](auto& given) { arguments.means = splitNames(given); });
    add("layers", runLayers, "Fold a model into families of tensors, and follow a figure by depth")
        .json()
        .value("--figure", "NAME", "std, norm, largest, zeros, or for a run change",
               [&](auto& given) { arguments.figure = parseFigure(given); })
        .flag("--all-steps", "Map that figure by layer and checkpoint", arguments.allSteps)
        .text("--family", "PATTERN", "Map only this family", arguments.family);
    add("health", runHealth, "Measure the rows and columns of matrices, and what int8 would cost")
        .json()
        .flag("--spectrum", "Also work out all singular values", arguments.spectrum);
    add("near", runNear, "List the records, or the rows of a matrix, that are closest to one by cosine")
        .json()
        .value("--row", "N", "The row to start from",
               [&](auto& given) { arguments.row = parseCount("--row", given, 0, RecordRange::noEnd); })
        .text("--token", "TEXT", "The same by its token in the vocabulary", arguments.token);
    add("curves", runCurves, "Print the numbers of a log as CSV: run, tag, step, wall_time, value").json();
    add("export", runExport, "Write a selection in another format")
        .output("OUT", "Where to write; - is standard output")
        .text("--format", "FORMAT",
              "parquet, arrow, csv, tsv, jsonl, npy, npz, tfrecord, tfrecord.gz, files, safetensors or checkpoint",
              arguments.format)
        .flag("--skip-damaged", "Write what is intact, and list the rest", output.skipsDamaged)
        .flag("--raw-text", "Do not defuse text that a spreadsheet would run", output.rawText)
        .flag("--raw-ids", "Write ids as numbers, and use their names only to filter", output.rawIds)
        .value(
            "--shards", "N", "Write this many TFRecord files",
            [&](auto& given) { output.shards = static_cast<std::uint32_t>(parseCount("--shards", given, 1, 99'999)); })
        .value("--splits", "NAME=P,...", "Deal the records into several outputs, as in train=90,test=10",
               [&](auto& given) { output.splits = parseSplits(given); })
        .text("--keep-together", "EXPR", "Records that agree in this go to the same split", output.splitKey)
        .value("--dtype", "TYPE", "Convert floats, as to float16 or bfloat16",
               [&](auto& given) { output.floatType = dtypeNamed(given).value_or(DType::Untyped); });
    add("view", runView, "Save a source with how it is read and selected")
        .output("FILE.tsview", "Where to save it; - is standard output");
}

} // namespace

std::variant<Arguments, ExitStatus> parseArguments(int argc, char** argv)
{
    Arguments arguments;
    arguments.commandLine = "tscope";
    for (const char* word : std::span(argv, argc).subspan(1))
        arguments.commandLine += ' ' + shellQuoted(word);
    CLI::App app("Looks into TFRecords, checkpoints and tf.data snapshots.", "tscope");
    app.set_version_flag("--version", "tscope " TENSORSCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    addCommands(app, argc > 1 ? argv[1] : "", arguments);
    app.footer(examples);
    try {
        if (argc > 1 && argv[1][0] != '-' &&
            app.get_subcommands([&](CLI::App* each) { return each->check_name(argv[1]); }).empty())
            throw Error("there is no command \"{}\".", argv[1]);
        app.parse(argc, argv);
        if (arguments.command)
            return arguments;
        fmt::print(stderr, "{}", app.help());
    } catch (const CLI::Success& success) {
        app.exit(success);
        return ExitStatus::Fine;
    } catch (const Error& error) {
        fmt::print(stderr, "tscope: {}\nSee tscope --help.\n", errorText(error));
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "tscope: {}\nSee tscope --help.\n", printable(error.what()));
    }
    return ExitStatus::Failed;
}

} // namespace tensorscope::cli
