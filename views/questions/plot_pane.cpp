#include "model/query/filter/filter_writing.h"
#include "model/query/vector_plot.h"
#include "model/query/view_commands.h"
#include "views/plots/scatter_plot.h"
#include "views/questions/question_pane.h"

namespace tensorscope {
namespace {

/// Two columns against each other, or the first two principal components of one. A box narrows the filter, and a point
/// leads to its record.
class PlotPane final : public QuestionPane {
public:
    explicit PlotPane(RecordSession& session)
        : QuestionPane(session, tr("Plotting")), m_plot(new ScatterPlot(session.activity())),
          m_vectors(new ColumnBox(session, tr("Vectors"), tr("Or vectors…"), ColumnBox::hasVectors)),
          m_boxJob(session.activity(), tr("Finding the records"))
    {
        m_note->setAccessibleName(tr("Plot note"));
        m_remark->setAccessibleName(tr("Plot remark"));
        m_remark->setContentsMargins(6, 0, 6, 3);
        m_vectors->setToolTip(tr("Plots the first two principal components of a column"));
        m_unit->setToolTip(tr("Scales each vector to length 1 first"));
        stack(
            this,
            {row({bound(new ColumnBox(session, tr("Across"), tr("Across…"), ColumnBox::hasNumbers), &Place::plotX),
                  bound(new ColumnBox(session, tr("Up"), tr("Up…"), ColumnBox::hasNumbers), &Place::plotY), m_vectors,
                  bound(new ColumnBox(session, tr("Colour"), tr("Colour by…")), &Place::plotColour), m_unit, Stretch()},
                 3),
             m_remark, Stretched{m_plot}, row({Stretched{m_note}})});
        connect(m_vectors, &ColumnBox::picked, this, &PlotPane::plotVectors);
        connect(m_unit, &QCheckBox::clicked, this, [this](bool isChecked) {
            this->session().edit([isChecked](View& view) { view.place.hasUnitVectors = isChecked; });
        });
        session.state().watch(&Place::vectors, this, [this] { outdate(); });
        session.state().watch(&Place::hasUnitVectors, this, [this] { outdate(); });
        connect(&session.statistics(), &Result::changed, this, [this] {
            if (m_plottedVectors.empty() && !vectorsToPlot().empty())
                outdate();
            offerVectors();
        });
        connect(m_plot, &Plot::readOut, this,
                [this](const QString& text) { m_note->setText(text.isEmpty() ? m_summary : text); });
        connect(m_plot, &ScatterPlot::recordPicked, &session, &RecordSession::goToRecord);
        connect(m_plot, &ScatterPlot::boxPicked, this, &PlotPane::narrowToBox);
    }

    std::string command() const override
    {
        View view = session().view();
        view.columns.clear();
        for (const std::string& name : {vectorsToPlot(), place().plotX, place().plotY, place().plotColour}) {
            if (!name.empty() && std::ranges::count(view.columns, name) == 0)
                view.columns.push_back(name);
        }
        return commandFor("cat", view).text();
    }

private:
    QString summaryOf(const Scatter& scatter) const
    {
        QStringList parts = {qs(counted(scatter.shown, "point")) +
                             (scatter.shown > Scatter::mostPoints ? tr(", by their density") : QString())};
        if (scatter.offScale > 0)
            parts << tr("%1 off the scale").arg(qs(grouped(scatter.offScale)));
        if (scatter.unpaired > 0)
            parts << (m_vectorPlot ? tr("%1 without a finite vector of the usual length") : tr("%1 without a pair"))
                         .arg(qs(counted(scatter.unpaired, "record")));
        return tr("%1. Drag a box to filter, or click a point.").arg(parts.join("; "));
    }

    /// None while a column is chosen for either axis.
    std::string vectorsToPlot() const { return place().plotX.empty() && place().plotY.empty() ? vectorColumn() : ""; }

    void offerVectors()
    {
        m_vectors->setChoice(m_plottedVectors);
        m_vectors->setVisible(m_vectors->count() > 1);
        m_unit->setHidden(m_plottedVectors.empty());
        m_unit->setChecked(place().hasUnitVectors);
    }

    /// Unless a colour is chosen, by the first column with a few classes.
    void startWithVectors()
    {
        const auto hasFewClasses = [](const ColumnStatistics& column) {
            const std::uint64_t classes = column.summary.counts ? column.summary.counts->distinct : 0;
            return column.profile.lengths.max == 1 && classes > 1 && classes <= 2 * Scatter::mostClasses;
        };
        const std::vector<ColumnStatistics>& columns = session().statistics().all()->columns;
        const auto label = std::ranges::find_if(columns, hasFewClasses);
        session().edit([&](View& view) {
            view.place.vectors = vectorsToPlot();
            if (view.place.plotColour.empty() && label != columns.end())
                view.place.plotColour = label->profile.key.name;
        });
    }

    void plotVectors(const std::string& column)
    {
        session().edit([&column](View& view) {
            view.place.vectors = column;
            if (!column.empty())
                view.place.plotX = view.place.plotY = "";
        });
        offerVectors();
    }

    void narrowToBox(const QCPRange& across, const QCPRange& up)
    {
        if (!m_vectorPlot)
            return session().narrowFilter(
                filterForBox({place().plotX, across.lower, across.upper}, {place().plotY, up.lower, up.upper}));
        const auto work = [plot = m_vectorPlot, across, up](Job::Context& context) {
            return plot->filterForBox({across.lower, across.upper}, {up.lower, up.upper}, context.progress);
        };
        m_boxJob.start(work, [this](const std::string& filter) { session().narrowFilter(filter); });
    }

    void showNothing(const QString& reason) override
    {
        m_boxJob.cancel();
        m_vectorPlot.reset();
        m_plot->setMessage(reason);
        m_summary.clear();
        m_note->clear();
        m_remark->hide();
    }

    void showScatter(const std::shared_ptr<const Scatter>& scatter, const QString& across, const QString& up)
    {
        m_plot->xAxis->setLabel(across);
        m_plot->yAxis->setLabel(up);
        m_plot->setScatter(scatter);
        m_summary = summaryOf(*scatter);
        m_note->setText(m_summary);
    }

    void showComponents(const std::shared_ptr<const VectorPlot>& plot)
    {
        constexpr double strikingRatio = 5;
        const Components& components = plot->components;
        const auto titled = [&](const QString& title, double share) {
            return tr("%1 of %2 (%3% of the variance)")
                .arg(title, shown(components.column, 60), QString::number(100 * share, 'f', 1));
        };
        m_vectorPlot = plot;
        showScatter({plot, &plot->scatter}, titled(tr("first component"), components.shares[0]),
                    titled(tr("second component"), components.shares[1]));
        m_remark->setText(
            tr("%1 has a vector %2 times as long as is usual.")
                .arg(session().nameOf(components.longest), QString::number(components.longestOverUsual, 'g', 3)) +
            (components.areUnit ? QString() : tr(" Tick Unit length to keep it from turning the plot.")));
        m_remark->setVisible(components.longestOverUsual >= strikingRatio);
    }

    static RecordSetPtr recordsOf(const Asking& asking, Progress& progress)
    {
        View view = asking.view;
        view.columns.clear();
        return selectRecords(*asking.reading, view, progress, asking.options);
    }

    void ask(const Asking& asking) override
    {
        if (place().vectors.empty() && !vectorsToPlot().empty())
            return startWithVectors();
        m_plottedVectors = vectorsToPlot();
        offerVectors();
        if (!m_plottedVectors.empty()) {
            const auto work = [asking, column = m_plottedVectors](Job::Context& context) {
                const Place& asked = asking.view.place;
                return std::make_shared<const VectorPlot>(VectorPlot::of(recordsOf(asking, context.progress), column,
                                                                         asked.hasUnitVectors, asked.plotColour,
                                                                         context.progress));
            };
            return job().start(work, [this](const std::shared_ptr<const VectorPlot>& plot) { showComponents(plot); });
        }
        if (place().plotX.empty() || place().plotY.empty())
            return showNothing(tr("Choose two columns of numbers."));
        const auto work = [asking](Job::Context& context) {
            const Place& asked = asking.view.place;
            return std::make_shared<const Scatter>(scatterOf(*recordsOf(asking, context.progress), asked.plotX,
                                                             asked.plotY, asked.plotColour, context.progress));
        };
        job().start(work, [this](const std::shared_ptr<const Scatter>& scatter) {
            showScatter(scatter, shown(place().plotX, 100), shown(place().plotY, 100));
        });
    }

    ScatterPlot* m_plot;
    ColumnBox* m_vectors;
    QCheckBox* m_unit = new QCheckBox(tr("Unit length"));
    Label* m_remark = new Label({}, Tone::Warning);
    Label* m_note = new Label({}, Tone::Muted);
    QString m_summary;
    std::string m_plottedVectors;
    std::shared_ptr<const VectorPlot> m_vectorPlot;
    Job m_boxJob;
};

const PaneRegistration<PlotPane, RecordSession> plotPane({"plot", QT_TRANSLATE_NOOP("Pane", "Plot"), 42, onlyInspector},
                                                         QuestionPane::suits);

} // namespace

} // namespace tensorscope
