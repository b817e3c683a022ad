#include "model/loader/tensors/listing_result.h"

#include "model/query/tensor_selection.h"

namespace tensorscope {
namespace {

struct Listed {
    std::vector<TensorId> ids;
    bool followsFigures = false;
};

Listed listed(const ShapedTensors& tensors, const View& view, const FiguresResult::Statistics& statistics,
              Progress& progress)
{
    Listed result;
    // A filter sees whole tensors, so the figures of slices are of no use to it.
    const StatisticsLookup known = [&](TensorId id) -> const TensorStatistics* {
        result.followsFigures = true;
        const TensorId own = tensors.shapedId(id);
        return own < statistics.size() && tensors.storedIds[own] == id ? statistics[own].get() : nullptr;
    };
    const bool areKnownEnough = view.slice.empty() && !(view.weightsOnly && view.limit);
    result.ids = chooseTensors(*tensors.stored, view, progress, areKnownEnough ? known : nullptr);
    for (TensorId& id : result.ids)
        id = tensors.shapedId(id);
    if (view.sort.empty()) {
        const std::vector<TensorId> chosen = std::exchange(result.ids, tensors.order);
        std::erase_if(result.ids, [&chosen](TensorId id) { return !std::ranges::binary_search(chosen, id); });
    }
    return result;
}

} // namespace

ListingResult::ListingResult(std::shared_ptr<const ShapedTensors> tensors, const FiguresResult& figures,
                             const ViewState& state, Activity& activity)
    : Result(activity), m_tensors(std::move(tensors)), m_figures(figures), m_state(state)
{
    state.watch({ViewPart::Selection, ViewPart::Order}, this, [this] { refresh(); });
    connect(&figures, &Result::changed, this, [this] {
        if (m_followsFigures)
            refresh();
    });
    ListingResult::refresh();
}

void ListingResult::refresh()
{
    Job& job = freshJob();
    const auto take = [this](Listed result) {
        m_ids = std::move(result.ids);
        m_followsFigures = result.followsFigures;
        Q_EMIT changed();
    };
    if (hasAllTensors() && m_state.view().sort.empty())
        return take({m_tensors->order});
    const auto work = [tensors = m_tensors, view = m_state.view(), statistics = m_figures.statistics()](
                          Job::Context& context) { return listed(*tensors, view, *statistics, context.progress); };
    job.start(work, [this, take, used = m_figures.statistics()](Listed result) {
        take(std::move(result));
        if (m_followsFigures && used != m_figures.statistics())
            refresh();
    });
}

} // namespace tensorscope
