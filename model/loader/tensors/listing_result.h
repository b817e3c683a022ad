#pragma once

#include "model/loader/tensors/figures_result.h"
#include "model/loader/tensors/shaped_tensors.h"
#include "model/loader/view_state.h"

namespace tensorscope {

/// Which tensors the view shows, and in what order. One that goes by figures follows them as they come.
class ListingResult : public Result {
    Q_OBJECT

public:
    ListingResult(std::shared_ptr<const ShapedTensors> tensors, const FiguresResult& figures, const ViewState& state,
                  Activity& activity);

    const std::vector<TensorId>& ids() const { return m_ids; }
    /// Whether the view leaves none of the shaped tensors out.
    bool hasAllTensors() const { return partOf(m_state.view(), {ViewPart::Selection}) == View(); }

private:
    void refresh() override;

    std::shared_ptr<const ShapedTensors> m_tensors;
    const FiguresResult& m_figures;
    const ViewState& m_state;
    std::vector<TensorId> m_ids;
    bool m_followsFigures = false;
};

} // namespace tensorscope
