#include "app/cli/invocation.h"

#include "model/data/text.h"
#include "model/query/tensor_selection.h"
#include "model/query/view_commands.h"
#include "model/query/view_fit.h"

namespace tensorscope::cli {
namespace {

/// Unset for records that have not all been seen.
std::optional<std::uint64_t> sizeOf(const DataSet& data)
{
    if (const auto* tensors = std::get_if<TensorSetPtr>(&data))
        return (*tensors)->info().tensors.size();
    const IndexState index = std::get<IndexedRecordsPtr>(data)->indexState();
    return index.complete ? std::optional(index.records) : std::nullopt;
}

bool reachesPast(RecordRange rows, std::uint64_t size)
{
    return rows.end == RecordRange::noEnd ? rows.first > 0 && rows.first >= size : rows.end > size;
}

/// Tables show readable names, so it is easy to write a rule for those.
void warnOfIdleRenames(Terminal& terminal, std::span<const std::pair<View, DataSet>> opened)
{
    const auto* tensors = opened.empty() ? nullptr : std::get_if<TensorSetPtr>(&opened.front().second);
    if (!tensors || opened.front().first.renames.empty())
        return;
    const View& view = opened.front().first;
    const View named{.readableNames = view.readableNames};
    View renamed = named;
    renamed.renames = view.renames;
    const std::vector<TensorId> ids = (*tensors)->info().allTensors();
    try {
        if (std::ranges::equal(shapeTensors(*tensors, ids, named)->info().tensors,
                               shapeTensors(*tensors, ids, renamed)->info().tensors, {}, &TensorInfo::name,
                               &TensorInfo::name))
            terminal.tell(
                fmt::format("warning: --rename changes no name.{}",
                            view.readableNames ? "" : " It sees the keys, unless --readable-names is given."));
    } catch (const Error&) {
        return; // Names that were not selected may clash, so it has changed some.
    }
}

} // namespace

View Invocation::withOptions(const View& base) const
{
    if (const std::string& filter = arguments.view.values().where; !filter.empty())
        Filter{filter}; // It must stand by itself, whatever it is joined to.
    View view = arguments.view.over(base);
    ViewParts used = partsUsedBy(arguments.commandName, view);
    if (!arguments.by.empty() || !arguments.target.empty()) // These expressions may use either.
        used = used.with({ViewPart::Rules, ViewPart::Marks});
    for (const ViewField* field : arguments.view.fields()) {
        if (!used.has(field->part))
            throw Error("{} has no effect on {}, unless the filter uses {}().", field->option(), arguments.commandName,
                        field->part == ViewPart::Marks ? "marked" : "finding");
    }
    if (view.isDescending && view.sort.empty())
        throw Error("--descending has no effect without --sort.");
    if (view.isShuffled && !view.sort.empty())
        throw Error("--shuffle and --sort each give an order. Choose one.");
    if (view.seed != 0 && !view.isShuffled && !view.sample)
        throw Error("--seed has no effect without --sample or --shuffle.");
    if (!view.as.definitions.empty() && view.as.type.empty())
        throw Error("--proto has no effect without --as, which names one of its types.");
    copyParts({}, optionParts.without(used), view);
    return view;
}

const View& Invocation::view()
{
    if (!m_view)
        m_view = withOptions(viewOfPaths(arguments.paths, progress));
    return *m_view;
}

DataSet Invocation::open(const Source& source, const View& of)
{
    DataSet data = source.open(of.as, progress);
    for (const std::string& warning : source.warnings)
        terminal.tell("warning: " + warning);
    accept(data, of);
    for (const std::string& warning : std::visit([](const auto& set) { return set->info().warnings; }, data))
        terminal.tell("warning: " + warning);
    return data;
}

void Invocation::accept(const DataSet& data, const View& of)
{
    requireSuitedOptions(data, of);
    m_opened.emplace_back(of, data);
}

RecordReading Invocation::read(const IndexedRecordsPtr& stored)
{
    RecordReading reading = applyReading(stored, view(), progress);
    for (const std::string& warning :
         std::span(reading.records->info().warnings).subspan(stored->info().warnings.size()))
        terminal.tell("warning: " + warning);
    return reading;
}

RecordReading Invocation::openRecords()
{
    const DataSet data = open(view());
    if (!std::holds_alternative<IndexedRecordsPtr>(data))
        throw Error(about(view().paths.front()), "holds tensors, and {} is for records.",
                    arguments.byDimension ? "--by-dimension" : arguments.commandName);
    return read(std::get<IndexedRecordsPtr>(data));
}

RecordSetPtr Invocation::select(const RecordReading& reading, ValueForm form)
{
    RecordSetPtr selected = selectRecords(reading, view(), progress, {form});
    for (const std::string& warning :
         std::span(selected->info().warnings).subspan(reading.records->info().warnings.size()))
        terminal.tell("warning: " + warning);
    return selected;
}

Selected Invocation::openSelected(ValueForm form)
{
    const DataSet data = open(view());
    if (const auto* records = std::get_if<IndexedRecordsPtr>(&data))
        return select(read(*records), form);
    return selectTensors(std::get<TensorSetPtr>(data), view(), progress);
}

TensorSetPtr Invocation::openTensors()
{
    const DataSet data = open(view());
    if (!std::holds_alternative<TensorSetPtr>(data))
        throw Error(about(view().paths.front()), "holds records, and {} is for checkpoints.", arguments.commandName);
    return std::get<TensorSetPtr>(data);
}

Run Invocation::openRun()
{
    View ofRun = view();
    if (!ofRun.place.run.empty()) { // A view of one save of a run.
        ofRun.paths = ofRun.place.run;
        ofRun.pick = pickWordFor(Source::Kind::Run);
    }
    const Source source = ofRun.findSource(progress);
    if (source.kind != Source::Kind::Run && source.kind != Source::Kind::Tensors)
        throw Error("{}: --all-steps needs the folder of a run, with its checkpoints.", source.paths.front().string());
    Run run = Run::open(source, progress);
    for (Save& save : run.saves) {
        if (save.tensors) {
            accept(save.tensors, ofRun);
            save.tensors = selectTensors(save.tensors, ofRun, progress);
        }
    }
    return run;
}

ExitStatus Invocation::report(std::vector<Problem> problems) const
{
    dropRepeats(problems);
    for (const Problem& problem : problems)
        terminal.tell(problem.text());
    return problems.empty() ? ExitStatus::Fine : ExitStatus::Faulty;
}

void Invocation::warnOfMistakes() const
{
    std::map<std::string, std::size_t> misses;
    for (const auto& [view, data] : m_opened) {
        const auto* tensors = std::get_if<TensorSetPtr>(&data);
        if (const std::optional<std::uint64_t> size = sizeOf(data); size && reachesPast(view.rows, *size))
            terminal.tell(fmt::format("warning: --rows reaches past the end: {} has {}.", view.paths.front().string(),
                                      counted(*size, tensors ? "tensor" : "record")));
        if (!tensors)
            continue;
        for (const std::string& pattern : unmatchedPatterns((*tensors)->info(), view.exclusions))
            ++misses[pattern];
    }
    warnOfIdleRenames(terminal, m_opened);
    // One side of a comparison may well lack what is excluded from the other.
    for (const auto& [pattern, count] : misses) {
        if (count >= m_opened.size())
            terminal.tell(fmt::format("warning: --exclude {} matches no tensor.", shellQuoted(pattern)));
    }
}

} // namespace tensorscope::cli
