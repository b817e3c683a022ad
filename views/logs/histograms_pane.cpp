#include "model/analysis/logs/logged_histogram.h"
#include "views/logs/tag_pane.h"
#include "views/plots/ridge_plot.h"

namespace tensorscope {
namespace {

/// Logged histograms over steps, with all runs on one scale.
class HistogramsPane final : public TagPane {
public:
    explicit HistogramsPane(RecordSession& session)
        : TagPane(session, {Logged::Histogram}), m_job(session.activity(), tr("Reading histograms"))
    {
        for (RidgePlot*& plot : m_plots) {
            plot = new RidgePlot(session.activity());
            plot->tellOf(m_job);
        }
        std::array<QWidget*, mostRuns> widgets{};
        std::ranges::copy(m_plots, widgets.begin());
        arrange(widgets);
    }

private:
    void showSeries(const std::vector<SeriesPtr>& series) override
    {
        for (RidgePlot* plot : m_plots)
            plot->setMessage(tr("Reading…"));
        const auto take = [this, series, log = log()](std::vector<std::vector<Ridge>> ridges) {
            for (std::size_t i = 0; i < series.size(); ++i) {
                const std::size_t logged = series[i]->moments.size();
                const QString name = logged > mostRidges
                                         ? tr("step (%1 of %2 shown)").arg(mostRidges).arg(qs(grouped(logged)))
                                         : tr("step");
                m_plots.at(i)->setAccessibleDescription(shown(series[i]->run + ": " + series[i]->tag, 200));
                m_plots.at(i)->setRidges(std::move(ridges[i]), name, log->placeOfRun(series[i]->run));
            }
        };
        m_job.start([series](Job::Context& job) { return loggedRidges(series, job.progress); }, take);
    }

    std::array<RidgePlot*, mostRuns> m_plots{};
    Job m_job;
};

const PaneRegistration<HistogramsPane, RecordSession>
    histogramsPane({"histograms", QT_TRANSLATE_NOOP("Pane", "Histograms"), 2, noDocks}, LogPane::suits);

} // namespace

} // namespace tensorscope
