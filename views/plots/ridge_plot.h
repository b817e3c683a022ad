#pragma once

#include "model/analysis/summary/ridge.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Histograms over the same bins, one above another with the first at the top.
class RidgePlot : public Plot {
    Q_OBJECT

public:
    explicit RidgePlot(Activity& activity);

    void setRidges(std::vector<Ridge> ridges, const QString& stepName, std::size_t series = 0);
    const std::vector<Ridge>& ridges() const { return m_ridges; }
    std::string numbers() const override;

protected:
    void applyColours() override;

private:
    std::vector<Ridge> m_ridges;
    std::size_t m_series = 0;
};

} // namespace tensorscope
