#include "model/analysis/layers/layer_map.h"

#include "model/analysis/tensors/purpose.h"
#include "model/data/text.h"
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <cmath>

namespace tensorscope {
namespace {

/// A change of one tensor from a save to the next.
struct Jump {
    double surprise = 0; ///< From 1 on, it is more than training does.
    double before = 0;
    double after = 0;
    std::size_t layer = 0;
    std::string tensor;
};

/// A surprise of this much is about a tenth more than before.
constexpr double stirring = 0.14;

double surpriseOf(LayerFigure figure, double before, double after)
{
    if (figure == LayerFigure::Change) // Early in a run, every layer moves far.
        return after > 2 * before ? after : 0;
    if (figure == LayerFigure::Zeros)
        return (after - before) / 0.1;
    return before > 0 && after > 0 ? std::abs(std::log2(after / before)) : 0;
}

class LayerMapper {
public:
    LayerMapper(const Run& run, std::span<const std::shared_ptr<const ModelFigures>> figures, LayerFigure figure)
        : m_run(run), m_figures(figures), m_map{.figure = figure, .saves = run.saves.size()}, m_jumps(run.saves.size()),
          m_jumpers(run.saves.size()), m_ids(figures.size())
    {
        for (std::size_t save = 0; save < figures.size(); ++save) {
            for (TensorId id = 0; id < figures[save]->size(); ++id)
                m_ids[save].emplace(run.saves[save].tensors->tensor(id).label(), id);
        }
    }

    void addLayer(const std::string& scope)
    {
        m_map.layers.push_back(scope);
        m_map.cells.resize(m_map.cells.size() + m_map.saves);
    }

    /// Of the layer that was added last. One that is not plotted still shows once it is not finite.
    void addTensor(const std::string& name, bool isPlotted)
    {
        const std::size_t layer = m_map.layers.size() - 1;
        double start = 0;
        double before = std::numeric_limits<double>::quiet_NaN();
        for (std::size_t save = 0; save < m_figures.size(); ++save) {
            const auto id = m_ids[save].find(name);
            if (id == m_ids[save].end())
                continue;
            const std::optional<WeightFigures>& figures = (*m_figures[save])[id->second];
            const std::optional<double> value = figures ? figures->value(m_map.figure) : std::nullopt;
            if (!value || (!isPlotted && figures->nan + figures->infinite == 0))
                continue;
            if (start == 0 && std::isfinite(*value))
                start = *value;
            const LayerMap::Cell cell{id->second, *value, start == 0 ? 1 : *value / start};
            LayerMap::Cell& kept = m_map.cells[layer * m_map.saves + save];
            if (!kept.tensor || strayOf(cell) > strayOf(kept))
                kept = cell;
            const double surprise = surpriseOf(m_map.figure, before, *value);
            if (surprise > m_jumps[save].surprise)
                m_jumps[save] = {surprise, before, *value, layer, name};
            if (surprise >= 1)
                m_jumpers[save].insert(layer);
            before = *value;
        }
    }

    void dropLayerIfBlank()
    {
        if (std::ranges::any_of(std::span(m_map.cells).last(m_map.saves),
                                [](const LayerMap::Cell& cell) { return cell.tensor.has_value(); }))
            return;
        m_map.layers.pop_back();
        m_map.cells.resize(m_map.cells.size() - m_map.saves);
    }

    LayerMap finish()
    {
        m_map.verdict = fmt::format("No layer's {} jumps from one save to the next.", layerFigureTitle(m_map.figure));
        if (m_map.figure == LayerFigure::Change)
            m_map.verdict = "No layer suddenly moves by more than its own size.";
        for (std::size_t save = 0; save < m_figures.size() && !m_map.first; ++save) {
            std::vector<std::size_t> broken;
            for (std::size_t layer = 0; layer < m_map.layers.size(); ++layer) {
                if (std::isnan(m_map.at({layer, save}).value) &&
                    (save == 0 || !std::isnan(m_map.at({layer, save - 1}).value)))
                    broken.push_back(layer);
            }
            if (!broken.empty())
                blameBroken(save, broken);
            else if (!m_jumpers[save].empty())
                blameJumpers(save);
        }
        return std::move(m_map);
    }

private:
    double strayOf(const LayerMap::Cell& cell) const
    {
        if (std::isnan(cell.value))
            return std::numeric_limits<double>::infinity();
        return m_map.showsGrowth() ? std::min(std::abs(std::log(cell.growth)), 1e3) : cell.value;
    }

    void blameJump(std::size_t save, std::string_view deed)
    {
        const Jump& jump = m_jumps[save];
        const std::string what = m_map.figure == LayerFigure::Change
                                     ? fmt::format("{} moves by {} times its size", jump.tensor, rounded(jump.after))
                                     : fmt::format("the {} of {} goes from {} to {}", layerFigureTitle(m_map.figure),
                                                   jump.tensor, rounded(jump.before), rounded(jump.after));
        m_map.first = {jump.layer, save};
        m_map.verdict =
            fmt::format("{} {}: at {}, {}.", m_map.layers[jump.layer], deed, m_run.placeOf(m_run.saves[save]), what);
    }

    /// Where most layers jump at once, one that was already stirring in the save before went first.
    void blameJumpers(std::size_t save)
    {
        const std::size_t count = m_jumpers[save].size();
        if (count == 1 || 2 * count <= m_map.layers.size())
            return blameJump(save, "went first");
        if (save > 0 && m_jumps[save - 1].surprise >= stirring)
            blameJump(save - 1, "went first");
        else
            blameJump(save, "jumps most");
        m_map.verdict += fmt::format(" {} of {} layers jump together at {}.", grouped(count),
                                     grouped(m_map.layers.size()), m_run.placeOf(m_run.saves[save]));
    }

    /// One step spreads a NaN to every layer, and then only the save before can say where it began.
    void blameBroken(std::size_t save, const std::vector<std::size_t>& broken)
    {
        const std::string place = m_run.placeOf(m_run.saves[save]);
        m_map.first = {broken.front(), save};
        if (broken.size() == 1) {
            m_map.verdict =
                fmt::format("{} went first: at {}, it has NaN or infinity.", m_map.layers[broken.front()], place);
            return;
        }
        const std::string together =
            fmt::format("{} layers get NaN or infinity together, at {}.", grouped(broken.size()), place);
        if (save == 0 || m_jumps[save - 1].surprise == 0) {
            m_map.verdict = together;
            return;
        }
        blameJump(save - 1, "changed most just before");
        m_map.verdict = together + " " + m_map.verdict;
    }

    const Run& m_run;
    std::span<const std::shared_ptr<const ModelFigures>> m_figures;
    LayerMap m_map;
    std::vector<Jump> m_jumps;                    ///< The most surprising into each save.
    std::vector<std::set<std::size_t>> m_jumpers; ///< The layers that jump into each save.
    std::vector<absl::flat_hash_map<std::string_view, TensorId>> m_ids;
};

} // namespace

LayerMap mapLayers(const Run& run, std::span<const std::shared_ptr<const ModelFigures>> figures, LayerFigure figure,
                   const std::string& family, const Progress& progress)
{
    LayerMapper mapper(run, figures, figure);
    const TensorSet* newest = run.newestTensors();
    if (!newest)
        return mapper.finish();
    const std::vector<Family> families = findFamilies(newest->info(), progress);
    absl::flat_hash_set<TensorId> chosen;
    for (const std::vector<Family>& candidates : {families, withExpertsPooled(families)}) {
        if (const auto found = std::ranges::find(candidates, family, &Family::pattern); found != candidates.end())
            std::ranges::transform(found->members, std::inserter(chosen, chosen.end()), &Family::Member::id);
    }
    if (!family.empty() && chosen.empty())
        throw Error("No family has the pattern \"{}\".", family);

    for (Layer& layer : findLayers(newest->info(), families)) {
        progress.throwIfCancelled();
        std::erase_if(layer.weights, [&](TensorId id) {
            const TensorInfo& tensor = newest->tensor(id);
            return !isFloat(tensor.dtype) || isNamedAsMask(tensor) || (!chosen.empty() && !chosen.contains(id));
        });
        if (layer.weights.empty())
            continue;
        const auto isMatrix = [newest](TensorId id) { return isWeightMatrix(newest->tensor(id)); };
        // A gain starts as a constant, so its deviation grows without bound too.
        const bool plotsVectors = std::ranges::none_of(layer.weights, isMatrix) && figure != LayerFigure::Deviation;
        mapper.addLayer(layer.scope);
        for (const TensorId id : layer.weights) {
            const TensorInfo& tensor = newest->tensor(id);
            mapper.addTensor(tensor.label(),
                             !chosen.empty() || ((isMatrix(id) || plotsVectors) && !startsAsZero(tensor)));
        }
        if (figure == LayerFigure::Deviation)
            mapper.dropLayerIfBlank();
    }
    return mapper.finish();
}

} // namespace tensorscope
