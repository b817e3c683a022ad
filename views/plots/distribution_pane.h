#pragma once

#include "model/loader/distribution.h"
#include "views/common/controls.h"
#include "views/plots/histogram_plot.h"

#include <QCheckBox>
#include <QSpinBox>

namespace tensorscope {

/// The histogram of whatever is selected, with its figures beside it. Zooming reads the values again into fresh bins.
class DistributionPane : public QWidget {
    Q_OBJECT

public:
    explicit DistributionPane(Activity& activity);

    /// Adds a control of the owner's before the pane's own.
    void addControl(QWidget* widget)
    {
        m_controls->addWidget(widget);
        setTabOrder(m_reset, widget);
    }
    /// Otherwise dragging over the bins zooms in on them.
    void setPicksFilters(bool picks) { m_picksFilters = picks; }

    void showNothing(const QString& reason);
    /// With `isProvided`, the summary at default bins comes through provide() and is not read a second time.
    void showSources(const QString& title, std::vector<DistributionSource> sources, bool isProvided = false);
    void provide(const Summary& summary, bool isComplete);
    /// For values that were binned before they were stored.
    void showHistogram(const QString& title, Histogram histogram);

    bool hasSources() const { return !m_sources.empty(); }
    const std::vector<Summary>& summaries() const { return m_summaries; }

Q_SIGNALS:
    void binsPicked(const tensorscope::Histogram& histogram, int first, int last);
    void valuesPicked(const std::vector<tensorscope::CommonValue>& values);

private:
    bool showsTokens() const;
    bool usesProvided() const;
    void load();
    void display(std::vector<Summary> summaries, bool isComplete);
    void displayCategories();
    void displayFigures(bool isComplete);
    void pick(int first, int last);
    void zoom(double factor, double around);
    void zoomTo(std::optional<Interval> range);

    std::vector<DistributionSource> m_sources;
    std::vector<Summary> m_summaries;
    std::vector<CommonValue> m_categories;
    std::optional<std::pair<Summary, bool>> m_provided;
    bool m_isProvided = false;
    bool m_picksFilters = false;
    std::optional<Interval> m_range;
    QString m_note;

    Label* m_title = (new Label)->bold();
    Label* m_readOut = new Label({}, Tone::Muted);
    QBoxLayout* m_controls = row({}, 0);
    QSpinBox* m_bins = new QSpinBox;
    QCheckBox* m_log = new QCheckBox(tr("Log"));
    QCheckBox* m_shares = new QCheckBox(tr("Shares"));
    QToolButton* m_reset;
    HistogramPlot* m_plot;
    QWidget* m_figures = new QWidget;
    std::vector<std::pair<Label*, Label*>> m_figureLabels;
    Job m_job;
};

} // namespace tensorscope
