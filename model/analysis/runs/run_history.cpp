#include "model/analysis/runs/run_history.h"

#include "model/analysis/checks/tensor_checks.h"
#include "model/data/text.h"

#include "model/analysis/layers/layer_map.h"
#include "model/analysis/summary/ridge.h"
#include <absl/container/flat_hash_set.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// The model's own step counter goes before an optimizer's.
std::optional<std::int64_t> storedStep(const TensorSet& tensors, Progress& progress)
{
    if (tensors.info().step)
        return tensors.info().step;
    static const RE2 own("(^|/)(global_step|step|train_step)$");
    static const RE2 ofOptimizer("(^|/)_?(iter|iterations?)$");
    for (const RE2* pattern : {&own, &ofOptimizer}) {
        for (const TensorId id : tensors.info().allTensors()) {
            const TensorInfo& tensor = tensors.tensor(id);
            if (!tensor.shape.empty() || !isNumeric(tensor.dtype) || !RE2::PartialMatch(tensor.label(), *pattern) ||
                tensors.verify(id, progress))
                continue;
            if (const Number value = numberAt(tensors.read(id, {}, progress).values, 0); value >= 0 && value < 0x1p62)
                return static_cast<std::int64_t>(value);
        }
    }
    return std::nullopt;
}

std::int64_t saveNumber(const std::string& name, std::size_t position)
{
    std::int64_t number = 0;
    return RE2::PartialMatch(name, R"((\d+)\D*$)", &number) ? number : static_cast<std::int64_t>(position) + 1;
}

/// As Orbax, Lightning and Hugging Face name theirs.
bool isNamedByStep(const Source& save)
{
    static const RE2 pattern(R"(^\d+$|step[-_=]?\d|^checkpoint[-_]\d+$)", RE2::Latin1);
    return save.number && RE2::PartialMatch(save.name, pattern);
}

std::optional<RunHealth::Blowup> findBlowup(const Run& run, const RunFigures& figures, const Progress& progress)
{
    const LayerMap map = mapLayers(run, figures, LayerFigure::Deviation, {}, progress);
    if (!map.first || std::ranges::none_of(map.cells, [](const LayerMap::Cell& cell) { return cell.growth >= 100; }))
        return std::nullopt;
    return RunHealth::Blowup{map.first->save, map.verdict};
}

} // namespace

Run Run::open(const Source& source, Progress& progress)
{
    Run run{.hasSteps = true};
    std::optional<std::int64_t> latest;
    const std::span<const Source> saves =
        source.kind == Source::Kind::Run ? std::span(source.children) : std::span(&source, 1);
    for (const Source& child : saves) {
        Save& save = run.saves.emplace_back(Save{child.name, child.paths.front()});
        try {
            save.tensors = std::get<TensorSetPtr>(child.open({}, progress));
        } catch (const Error& error) {
            save.failure = Problem::of(error, save.path);
            continue;
        }
        save.step = storedStep(*save.tensors, progress);
        if (!save.step && !evidentProblems(*save.tensors).empty())
            continue; // Its counter is lost with the rest.
        // A counter that stands still was never advanced, and says nothing.
        run.hasSteps &= save.step > latest;
        latest = save.step;
    }
    run.hasSteps &= latest.has_value();
    for (std::size_t i = 0; !run.hasSteps && i < run.saves.size(); ++i)
        run.saves[i].step = saves[i].number.value_or(saveNumber(run.saves[i].name, i));
    run.hasSteps |= std::ranges::all_of(saves, isNamedByStep);
    return run;
}

const TensorSet* Run::newestTensors() const
{
    return tensorsBefore(saves.size()).get();
}

TensorSetPtr Run::tensorsBefore(std::size_t save) const
{
    while (save > 0 && !saves[save - 1].tensors)
        --save;
    return save == 0 ? nullptr : saves[save - 1].tensors;
}

std::string Run::placeOf(const Save& save) const
{
    return fmt::format("{} {} ({})", axisName(), save.step ? std::to_string(*save.step) : "unknown", save.name);
}

std::string RunHealth::verdict(const Run& run) const
{
    if (!firstWorse) {
        const auto unread =
            std::ranges::count_if(saves, [](const SaveHealth& save) { return !save.report.problems.empty(); });
        return fmt::format("No NaN or infinity in {}{}.{}", counted(saves.size() - unread, "save"),
                           unread > 0 ? fmt::format(", and {} cannot be read in full", unread) : "",
                           blowup ? " But the weights blow up. " + printable(blowup->text) : "");
    }
    constexpr std::size_t named = 3;
    const Save& save = run.saves[*firstWorse];
    const auto& worse = saves[*firstWorse].worse;
    std::vector<std::string> names;
    for (const TensorId id : std::span(worse).first(std::min(named, worse.size())))
        names.push_back(printable(save.tensors->tensor(id).label()));
    const bool wasThereBefore = *firstWorse > 0 && saves[*firstWorse - 1].nonFinite > 0;
    return fmt::format("NaN or infinity first {} at {}, in {}{}.", wasThereBefore ? "rises" : "appears",
                       printable(run.placeOf(save)), fmt::join(names, ", "),
                       worse.size() > named ? fmt::format(" and {} more", worse.size() - named) : "");
}

RunFigures RunHealth::figures() const
{
    RunFigures all;
    std::ranges::transform(saves, std::back_inserter(all), &SaveHealth::figures);
    return all;
}

RunFigures withMovements(const Run& run, RunFigures figures, Progress& progress)
{
    for (std::size_t save = 1; save < figures.size(); ++save) {
        const TensorSetPtr before = run.tensorsBefore(save);
        if (!before || !run.saves[save].tensors)
            continue;
        ModelFigures own = *figures[save];
        addMovements(*before, *run.saves[save].tensors, own, progress);
        figures[save] = std::make_shared<const ModelFigures>(std::move(own));
    }
    return figures;
}

RunHealth checkRun(const Run& run, const RunCheck& request, Progress& progress)
{
    RunHealth health;
    absl::flat_hash_map<std::string, std::uint64_t> before;
    for (const Save& save : run.saves) {
        SaveHealth& own = health.saves.emplace_back();
        if (!save.tensors) {
            own.report.problems.push_back(save.failure);
            continue;
        }
        const std::vector<TensorStatistics> statistics =
            summariseTensors(*save.tensors, {.hasDistribution = false}, progress);
        const auto statisticsOf = [&statistics](TensorId id) -> const TensorStatistics& { return statistics[id]; };
        ModelFigures figures = figuresOf(statistics);
        own.report = checkTensorFigures(*save.tensors, statisticsOf, progress);
        if (request.checksMatrices)
            addMatrixFindings(*save.tensors, statisticsOf, own.report, progress);
        own.report.waived = waive(own.report.findings, request.waivers);
        absl::flat_hash_set<std::string_view> faulty; // A mask of infinities is not.
        for (const Finding& finding : own.report.findings) {
            if (finding.severity == Finding::Severity::Error)
                faulty.insert(finding.tensor);
        }
        for (TensorId id = 0; id < statistics.size(); ++id) {
            const std::optional<NumberFigures>& numbers = statistics[id].summary.numbers;
            if (!numbers)
                continue;
            const TensorInfo& tensor = save.tensors->tensor(id);
            const std::uint64_t count = faulty.contains(tensor.name) ? numbers->nan + numbers->infinite : 0;
            if (count < numbers->nan + numbers->infinite) // It is meant to be so.
                figures[id].reset();
            own.nonFinite += count;
            if (count > before[tensor.label()])
                own.worse.push_back(id);
            before[tensor.label()] = count;
        }
        own.figures = std::make_shared<const ModelFigures>(std::move(figures));
        std::ranges::stable_partition(own.worse,
                                      [&](TensorId id) { return save.tensors->tensor(id).role == Role::Weight; });
        // A mask of infinities that was there from the start does not hide a later rise.
        if (!own.worse.empty() && health.firstWorse.value_or(0) == 0)
            health.firstWorse = health.saves.size() - 1;
        if (request.partial)
            request.partial(health);
    }
    if (!health.firstWorse)
        health.blowup = findBlowup(run, health.figures(), progress);
    return health;
}

std::vector<TensorMoment> tensorHistory(const Run& run, const std::string& name, Progress& progress)
{
    std::vector<TensorMoment> moments;
    std::vector<TensorId> ids;
    for (std::size_t index = 0; index < run.saves.size(); ++index) {
        const TensorSetPtr& tensors = run.saves[index].tensors;
        const std::optional<TensorId> id = tensors ? tensors->info().find(name) : std::nullopt;
        const std::optional<NumberFigures> figures =
            id ? summariseTensor(*tensors, *id, {}, progress).summary.numbers : std::nullopt;
        if (!id || !figures || !run.saves[index].step)
            continue;
        std::vector<Problem> ignored;
        const std::optional<TensorChange> change =
            moments.empty()
                ? std::nullopt
                : compareTensor(*run.saves[moments.back().save].tensors, ids.back(), *tensors, *id, progress, ignored);
        moments.push_back({index, *figures, {}, change ? change->distance : std::nullopt});
        ids.push_back(*id);
    }
    std::vector<Interval> ranges;
    for (const TensorMoment& moment : moments) {
        if (moment.figures.finite > 0)
            ranges.push_back(moment.figures.picture().range);
    }
    const SummaryOptions options{.range = commonRange(ranges)};
    for (std::size_t i = 0; i < moments.size(); ++i)
        moments[i].histogram = summariseTensor(*run.saves[moments[i].save].tensors, ids[i], options, progress)
                                   .summary.numbers.value_or(NumberFigures())
                                   .histogram;
    return moments;
}

} // namespace tensorscope
