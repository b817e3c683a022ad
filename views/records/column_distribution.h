#pragma once

#include "model/loader/records/record_session.h"
#include "views/plots/selection_distribution.h"
#include "views/records/column_box.h"

namespace tensorscope {

/// The distribution of the selected column. Picking bars narrows the filter.
class ColumnDistribution final : public SelectionDistribution {
    Q_OBJECT

public:
    explicit ColumnDistribution(RecordSession& session);

    void showPair(const QString& name, const std::vector<DistributionSource>& sides) override;

private:
    void plotSelection() override;
    void plotSplit(const DistributionSource& whole);
    void takeStatistics();
    /// Of encoded pictures it is their sizes, since their bytes tell nothing.
    Measure usualMeasure() const;
    Measure measure() const { return measureNamed(m_session.view().place.measure).value_or(usualMeasure()); }
    ColumnKey selectedKey() const { return {m_session.selectedColumn(), summaries().front().dtype}; }
    std::optional<Histogram> loggedInCurrentRecord() const;

    RecordSession& m_session;
    QComboBox* m_measure = comboBox(tr("What to plot"), {tr("Values"), tr("Lengths"), tr("Byte sizes")});
    ColumnBox* m_split;
    Measure m_plotted = Measure::Values;
    bool m_isPlottingLogged = false;
    Job m_splitJob;
};

} // namespace tensorscope
