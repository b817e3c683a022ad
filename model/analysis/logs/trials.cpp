#include "model/analysis/logs/trials.h"

#include "model/analysis/logs/chart.h"
#include "model/io/path.h"

namespace tensorscope {
namespace {

using LastMetrics = std::map<std::string, double>;

/// By trial. A run belongs to the innermost trial that it lies in.
std::map<std::string, LastMetrics> lastMetricsOf(const Log& log, const Trials& trials)
{
    std::map<std::string, LastMetrics> metrics;
    for (const Trials::Trial& trial : trials.trials)
        metrics[trial.run];
    for (const SeriesPtr& series : log.series) {
        Path owner = series->run;
        while (owner.has_relative_path() && !metrics.contains(owner))
            owner = owner.parent_path();
        if (series->kind != Logged::Number || !metrics.contains(owner))
            continue;
        const std::string within = owner == series->run ? "" : series->run.substr(owner.native().size() + 1) + "/";
        metrics[owner][within + series->tag] = series->moments.back().value;
    }
    return metrics;
}

} // namespace

Trials trialsOf(const Log& log)
{
    Trials trials;
    std::vector<const Json*> settings;
    std::set<std::string> names;
    for (const LoggedRun& run : log.runs) {
        if (run.hyperparameters.empty())
            continue;
        trials.trials.push_back({run.name});
        settings.push_back(&run.hyperparameters);
        for (const auto& [name, value] : run.hyperparameters.items())
            names.insert(name);
    }
    trials.settingNames.assign(names.begin(), names.end());
    std::ranges::stable_partition(trials.settingNames, [&settings](const std::string& name) {
        const Json first = settings.front()->value(name, Json());
        return std::ranges::any_of(settings, [&](const Json* own) { return own->value(name, Json()) != first; });
    });

    std::map<std::string, LastMetrics> metrics = lastMetricsOf(log, trials);
    names.clear();
    for (const auto& [run, own] : metrics) {
        for (const auto& [name, value] : own)
            names.insert(name);
    }
    trials.metricNames.assign(names.begin(), names.end());
    sortByInterest(trials.metricNames);

    for (std::size_t i = 0; i < settings.size(); ++i) {
        Trials::Trial& trial = trials.trials[i];
        const LastMetrics& own = metrics[trial.run];
        for (const std::string& name : trials.settingNames)
            trial.settings.push_back(settings[i]->value(name, Json()));
        for (const std::string& name : trials.metricNames)
            trial.metrics.push_back(own.contains(name) ? std::optional(own.at(name)) : std::nullopt);
    }
    return trials;
}

} // namespace tensorscope
