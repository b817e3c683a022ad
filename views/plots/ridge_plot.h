#pragma once

#include "model/analysis/summary/histogram.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Histograms over the same bins, one above another with the first at the top.
class RidgePlot : public Plot {
    Q_OBJECT

public:
    struct Ridge {
        double step = 0;
        Histogram histogram;
        std::uint64_t nonFinite = 0;
    };

    explicit RidgePlot(Activity& activity);

    void setRidges(std::vector<Ridge> ridges, const QString& stepName);
    const std::vector<Ridge>& ridges() const { return m_ridges; }
    std::string numbers() const override;

protected:
    void applyColours() override;

private:
    std::vector<Ridge> m_ridges;
};

} // namespace tensorscope
