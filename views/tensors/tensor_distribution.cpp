#include "views/tensors/tensor_distribution.h"

#include "model/loader/qt_text.h"

namespace tensorscope {

TensorDistribution::TensorDistribution(TensorSession& session)
    : SelectionDistribution(session.activity()), m_session(session)
{
    showNothing(tr("Choose a tensor to see its distribution."));
    connect(&session.cursor(), &TensorCursor::sliceChanged, this, &TensorDistribution::plotSelection);
    connect(&session, &TensorSession::selectedTensorsChanged, this, [this] {
        if (m_isOverlaying || m_session.selectedTensors().size() > 1)
            plotSelection();
    });
    plotSelection();
}

void TensorDistribution::plotSelection()
{
    constexpr std::size_t mostOverlaid = 7;
    const std::optional<TensorId> current = m_session.current();
    if (showsPair() || !current)
        return;
    const TensorSetPtr& tensors = m_session.tensors();
    const std::vector<TensorId>& ids = m_session.selectedTensors();
    m_isOverlaying = ids.size() > 1 && ids.size() <= mostOverlaid;
    if (m_isOverlaying) {
        std::vector<DistributionSource> sources;
        sources.reserve(ids.size());
        for (const TensorId id : ids)
            sources.push_back(DistributionSource::ofTensor(shown(tensors->tensor(id).label(), 60), tensors, id));
        return showSources(qs(counted(sources.size(), "tensor")), sources);
    }
    const TensorCursor& cursor = m_session.cursor();
    const bool isWhole = cursor.slice().empty();
    const QString name = shown(cursor.tensor().label(), 200) + (isWhole ? "" : " [" + qs(cursor.slice()) + "]");
    const TensorStatistics* known = isWhole ? (*m_session.figures().statistics())[*current].get() : nullptr;
    const bool isKnown = known && !known->problem;
    showSources(name, {DistributionSource::ofTensor(name, cursor.sliced(), 0)}, isKnown);
    if (isKnown)
        provide(known->summary, true);
}

} // namespace tensorscope
