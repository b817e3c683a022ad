#include "model/query/filter/filter_writing.h"
#include "model/query/view_commands.h"
#include "views/plots/scatter_plot.h"
#include "views/questions/question_pane.h"

namespace tensorscope {
namespace {

/// Two columns against each other. A box narrows the filter, and a point leads to its record.
class PlotPane final : public QuestionPane {
public:
    explicit PlotPane(RecordSession& session)
        : QuestionPane(session, tr("Plotting")), m_plot(new ScatterPlot(session.activity()))
    {
        m_note->setAccessibleName(tr("Plot note"));
        stack(this,
              {row({bound(new ColumnBox(session, tr("Across"), tr("Across…"), ColumnBox::hasNumbers), &Place::plotX),
                    bound(new ColumnBox(session, tr("Up"), tr("Up…"), ColumnBox::hasNumbers), &Place::plotY),
                    bound(new ColumnBox(session, tr("Colour"), tr("Colour by…")), &Place::plotColour), Stretch()},
                   3),
               Stretched{m_plot}, row({Stretched{m_note}})});
        connect(m_plot, &Plot::readOut, this,
                [this](const QString& text) { m_note->setText(text.isEmpty() ? m_summary : text); });
        connect(m_plot, &ScatterPlot::recordPicked, &session, &RecordSession::goToRecord);
        connect(m_plot, &ScatterPlot::boxPicked, this, [this](const QCPRange& across, const QCPRange& up) {
            this->session().narrowFilter(
                filterForBox({place().plotX, across.lower, across.upper}, {place().plotY, up.lower, up.upper}));
        });
    }

    std::string command() const override
    {
        View view = session().view();
        view.columns.clear();
        for (const std::string& name : {place().plotX, place().plotY, place().plotColour}) {
            if (!name.empty() && std::ranges::count(view.columns, name) == 0)
                view.columns.push_back(name);
        }
        return commandFor("cat", view).text();
    }

private:
    static QString summaryOf(const Scatter& scatter)
    {
        QStringList parts = {qs(counted(scatter.shown, "point")) +
                             (scatter.shown > Scatter::mostPoints ? tr(", by their density") : QString())};
        if (scatter.offScale > 0)
            parts << tr("%1 off the scale").arg(qs(grouped(scatter.offScale)));
        if (scatter.unpaired > 0)
            parts << tr("%1 without a pair").arg(qs(counted(scatter.unpaired, "record")));
        return tr("%1. Drag a box to filter, or click a point.").arg(parts.join("; "));
    }

    void showNothing(const QString& reason) override
    {
        m_plot->setMessage(reason);
        m_summary.clear();
        m_note->clear();
    }

    void ask(const Asking& asking) override
    {
        if (place().plotX.empty() || place().plotY.empty())
            return showNothing(tr("Choose two columns of numbers."));
        const auto work = [asking](Job::Context& context) {
            View view = asking.view;
            view.columns.clear();
            const RecordSetPtr records = selectRecords(*asking.reading, view, context.progress, asking.options);
            return std::make_shared<const Scatter>(
                scatterOf(*records, view.place.plotX, view.place.plotY, view.place.plotColour, context.progress));
        };
        job().start(work, [this](const std::shared_ptr<const Scatter>& scatter) {
            m_plot->xAxis->setLabel(shown(place().plotX, 100));
            m_plot->yAxis->setLabel(shown(place().plotY, 100));
            m_plot->setScatter(scatter);
            m_summary = summaryOf(*scatter);
            m_note->setText(m_summary);
        });
    }

    ScatterPlot* m_plot;
    Label* m_note = new Label({}, Tone::Muted);
    QString m_summary;
};

const PaneRegistration<PlotPane, RecordSession> plotPane({"plot", QT_TRANSLATE_NOOP("Pane", "Plot"), 42, onlyInspector},
                                                         QuestionPane::suits);

} // namespace

} // namespace tensorscope
