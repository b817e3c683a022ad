#pragma once

#include "views/plots/distribution_pane.h"

namespace tensorscope {

/// Plots whatever is selected on a page, except while a comparison has the use of it.
class SelectionDistribution : public DistributionPane {
    Q_OBJECT

public:
    using DistributionPane::DistributionPane;

    virtual void showPair(const QString& name, const std::vector<DistributionSource>& sides)
    {
        m_showsPair = true;
        showSources(name, sides);
    }

    void endPair()
    {
        if (!m_showsPair)
            return;
        m_showsPair = false;
        plotSelection();
    }

protected:
    bool showsPair() const { return m_showsPair; }
    virtual void plotSelection() = 0;

private:
    bool m_showsPair = false;
};

} // namespace tensorscope
