#include "app/cli/arguments.h"

#include "app/cli/commands.h"
#include "app/cli/error_text.h"
#include "model/data/text.h"

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>

namespace tensorscope::cli {
namespace {

constexpr const char* examples = R"(Examples:
  tscope info data/                                  what is this?
  tscope cat data/ --split train --limit 3           the first records, as JSON Lines
  tscope count data/ --where 'label == 3 and len(tokens) > 512'
  tscope verify 'train-*'                            find all damage
  tscope check run/ --all-steps                      when did the run blow up?
  tscope diff run/ckpt-8 run/ckpt-9                  what changed most?
  tscope export data/ --skip-damaged -o clean.tfrecord
  tscope export model/ --weights-only --readable-names -o model.safetensors

A PATH is a file, a folder, a checkpoint prefix, a glob or name@N.
Exit status: 0 fine; 1 damage, an error found or a difference; 2 wrong usage, or no input or output.)";

using Texts = std::vector<std::string>;

/// Splits at commas. A backslash keeps the character after it.
Texts splitColumns(const std::string& list)
{
    Texts names(1);
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i] == ',')
            names.emplace_back();
        else
            names.back() += list[i] == '\\' && i + 1 < list.size() ? list[++i] : list[i];
    }
    return names;
}

NameFile parseNameFile(const std::string& text, IdNames::Use use)
{
    // Both a column's name and a path may hold "=".
    std::size_t equals = text.find('=');
    for (std::size_t at = equals; at != std::string::npos && !Survey(Progress()).isFile(text.substr(equals + 1));
         at = text.find('=', at + 1))
        equals = Survey(Progress()).isFile(text.substr(at + 1)) ? at : equals;
    if (equals == std::string::npos)
        throw Error("\"{}\" has no \"=\". Write COLUMN=FILE.", text);
    return {text.substr(0, equals), text.substr(equals + 1), use};
}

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

/// Adds options to one command.
class Options {
public:
    Options(CLI::App& command, Arguments& arguments)
        : m_command(command), m_arguments(arguments), m_request(arguments.request)
    {
    }

    Options& value(const std::string& name, const std::string& form, const std::string& help,
                   const std::function<void(const std::string&)>& take)
    {
        m_command
            .add_option_function<Texts>(
                name, [take](const Texts& texts) { std::ranges::for_each(texts, take); }, help)
            ->type_name(form)
            ->allow_extra_args(false)
            ->expected(1)
            ->take_all()
            ->group(m_group);
        return *this;
    }
    Options& text(const std::string& name, const std::string& form, const std::string& help, std::string& target)
    {
        m_command.add_option(name, target, help)->type_name(form)->group(m_group);
        return *this;
    }
    Options& list(const std::string& name, const std::string& form, const std::string& help, Texts& target)
    {
        return value(name, form, help, [&target](const std::string& given) { target.push_back(given); });
    }
    Options& flag(const std::string& name, const std::string& help, bool& target)
    {
        m_command.add_flag(name, target, help)->group(m_group);
        return *this;
    }
    Options& json() { return flag("--json", "Print JSON", m_arguments.json); }

    Options& opening()
    {
        m_group = "Opening";
        text("--split", "NAME", "The split to read, or all", m_request.split);
        text("--as", "TYPE", "Decode records as bytes, or as this protobuf type", m_request.as.type);
        value("--proto", "FILE", "Add your own .proto file or descriptor set",
              [&as = m_request.as](auto& path) { as.definitions.emplace_back(path); });
        m_group = "Options";
        return *this;
    }

    Options& selecting()
    {
        RecordSelection& records = m_request.records;
        TensorSelection& tensors = m_request.tensors;
        opening();
        m_group = "Selecting";
        value("--rows", "A:B", "Records A up to but not including B",
              [&](auto& given) { records.rows = parseRows(given); });
        text("--where", "EXPR", "Only what this filter holds for", records.where);
        value("--limit", "N", "At most N of those",
              [&](auto& given) { records.limit = parseCount("--limit", given, 0, RecordRange::noEnd); });
        value("--columns", "A,B", "These columns, in this order",
              [&](auto& given) { std::ranges::copy(splitColumns(given), std::back_inserter(records.columns)); });
        value("--decode", "COLUMN=HOW", "Read a column as tensor, or as in uint8[28,28,1]",
              [&](auto& given) { records.decodings.push_back(Decoding::parse(given)); });
        value("--labels", "COLUMN=FILE", "Print ids as names",
              [&](auto& given) { records.names.push_back(parseNameFile(given, IdNames::Use::Labels)); });
        value("--vocab", "COLUMN=FILE", "Print ids as text",
              [&](auto& given) { records.names.push_back(parseNameFile(given, IdNames::Use::Vocabulary)); });
        m_group = "Tensors";
        list("--tensor", "PATTERN", "An exact name, else a glob; may be repeated", tensors.patterns);
        list("--exclude", "PATTERN", "Leave these out", tensors.exclusions);
        text("--slice", "SLICE", "NumPy's basic indexing, as in '2,:,1:9:2'", tensors.slice);
        flag("--weights-only", "Leave out optimizer state", tensors.weightsOnly);
        list("--transpose", "PATTERN=AXES", "Reorder axes, as in '*/kernel=1,0'", tensors.transposes);
        flag("--readable-names", "Use the names from the object graph", tensors.readableNames);
        list("--rename", "REGEX=TEXT", "Replace every match in the names", tensors.renames);
        m_group = "Options";
        return *this;
    }

private:
    CLI::App& m_command;
    Arguments& m_arguments;
    ExportRequest& m_request;
    std::string m_group = "Options";
};

void addCommands(CLI::App& app, Arguments& arguments)
{
    const auto add = [&](const std::string& name, Command run, const std::string& help) {
        CLI::App* command = app.add_subcommand(name, help)->group("Commands");
        command->add_option("PATH", arguments.paths, "What to open")->required()->type_name("");
        command->parse_complete_callback([&arguments, run] { arguments.command = run; });
        return Options(*command, arguments);
    };
    ExportOptions& options = arguments.request.options;
    SummaryOptions& summary = arguments.summary;
    add("info", runInfo, "Show the format, the files and all stored metadata").json().opening();
    add("ls", runLs, "List the columns or the tensors").json().selecting();
    add("cat", runCat, "Print records or tensors as JSON Lines").selecting();
    add("count", runCount, "Print the number of records or tensors").selecting();
    add("stats", runStats, "Summarise each column or tensor, with histograms")
        .json()
        .value("--bins", "N", "At most this many bins (64)",
               [&](auto& given) { summary.bins = parseCount("--bins", given, 1, maxBins); })
        .value("--range", "LO:HI", "Exactly that many bins over this range",
               [&](auto& given) { summary.range = parseRange(given); })
        .value("--of", "WHAT", "Summarise values (default), lengths or sizes",
               [&](auto& given) {
                   if (given != "values" && given != "lengths" && given != "sizes")
                       throw Error("--of {}: write values, lengths or sizes.", given);
                   arguments.measure = given == "values"    ? Measure::Values
                                       : given == "lengths" ? Measure::Lengths
                                                            : Measure::Sizes;
               })
        .selecting();
    add("verify", runVerify, "Check every checksum and length, and look for missing files").json().selecting();
    add("check", runCheck, "Find what is wrong with the values")
        .json()
        .text("--schema", "FILE", "Also find what this parser configuration rejects", arguments.schema)
        .flag("--all-steps", "Check every checkpoint of a run", arguments.allSteps)
        .selecting();
    add("schema", runSchema, "Infer a parser configuration")
        .text("--format", "FORMAT", "text (default), binary or python", arguments.format)
        .selecting();
    add("diff", runDiff, "Compare two data sets or checkpoints, A and B")
        .json()
        .text("--split-b", "NAME", "B's split, if it is not A's", arguments.splitOfB)
        .selecting();
    add("export", runExport, "Write a selection in another format")
        .value("-o,--output", "OUT", "Where to write; - is standard output",
               [&](auto& given) { options.output = given; })
        .text("--format", "FORMAT",
              "csv, tsv, jsonl, npy, npz, tfrecord, tfrecord.gz, files, safetensors or checkpoint", arguments.format)
        .flag("--force", "Replace OUT if it exists", options.replaces)
        .flag("--skip-damaged", "Write what is intact, and list the rest", options.skipsDamaged)
        .flag("--raw-text", "Do not defuse text that a spreadsheet would run", options.rawText)
        .value(
            "--shards", "N", "Write this many TFRecord files",
            [&](auto& given) { options.shards = static_cast<std::uint32_t>(parseCount("--shards", given, 1, 99'999)); })
        .value("--dtype", "TYPE", "Convert floats, as to float16 or bfloat16",
               [&](auto& given) { options.floatType = dtypeNamed(given).value_or(DType::Untyped); })
        .selecting();
}

} // namespace

std::variant<Arguments, ExitStatus> parseArguments(int argc, char** argv)
{
    Arguments arguments;
    CLI::App app("Looks into TFRecords, checkpoints and tf.data snapshots.", "tscope");
    app.set_version_flag("--version", "tscope " TENSORSCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    addCommands(app, arguments);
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
