#pragma once

#include "model/loader/tensors/tensor_session.h"
#include "views/plots/selection_distribution.h"

namespace tensorscope {

/// The distribution of the current slice, or those of a few selected tensors overlaid.
class TensorDistribution final : public SelectionDistribution {
    Q_OBJECT

public:
    explicit TensorDistribution(TensorSession& session);

private:
    void plotSelection() override;

    TensorSession& m_session;
    bool m_isOverlaying = false;
};

} // namespace tensorscope
