#include "model/query/view_commands.h"
#include "views/logs/chart_grid.h"
#include "views/logs/log_pane.h"
#include <QCheckBox>
#include <QSettings>
#include <QSlider>

namespace tensorscope {
namespace {

/// The numbers of a log: a chart for each tag, and a line for each run.
class CurvesPane final : public LogPane {
public:
    explicit CurvesPane(RecordSession& session)
        : LogPane(session, {Logged::Number}), m_grid(new ChartGrid(session.activity()))
    {
        m_smoothing->setAccessibleName(tr("Smoothing"));
        m_smoothing->setRange(0, 100);
        m_smoothing->setFixedWidth(12 * fontMetrics().averageCharWidth());
        m_smoothingText->setFixedWidth(fontMetrics().horizontalAdvance(tr("Smooth %1").arg("0.9999")));
        m_outliers->setToolTip(tr("Fits the scale to the bulk of the values. Each chart says how many lie off it."));
        const QSettings settings;
        m_smoothing->setValue(settings.value("curves/smoothing").toInt());
        m_outliers->setChecked(settings.value("curves/leavesOutOutliers", true).toBool());
        QWidget* charts =
            stacked({row({Stretched{search()}, m_smoothingText, m_smoothing, m_outliers, m_logScale, m_across}, 3),
                     Stretched{m_grid}});
        stack(this, {splitter(Qt::Horizontal, {{runs(), 1}, {charts, 3}})});

        connect(m_smoothing, &QSlider::valueChanged, this,
                [this](int position) { keep("curves/smoothing", position); });
        connect(m_outliers, &QCheckBox::toggled, this, [this](bool isOn) { keep("curves/leavesOutOutliers", isOn); });
        connect(m_logScale, &QCheckBox::toggled, this, &LazyPane::outdate);
        connect(m_across, &QComboBox::currentIndexChanged, this, &LazyPane::outdate);
        connect(runs(), &SeriesList::pointed, m_grid, &ChartGrid::highlight);
        connect(m_grid, &ChartGrid::pointed, this, &CurvesPane::readOut);
    }

    std::string command() const override
    {
        const bool isSearched = !session().view().place.search.empty();
        View view = viewOf(isSearched ? foundTags() : std::vector<std::string>());
        if (foundTags().empty())
            view.limit = 0;
        return commandFor("curves", view).text();
    }

private:
    Across across() const { return static_cast<Across>(m_across->currentIndex()); }
    /// From 0 to 0.999, with most of the way spent near 1, where long runs need it.
    double smoothing() const { return 1 - std::pow(10, -0.03 * m_smoothing->value()); }

    void keep(const QString& setting, const QVariant& value)
    {
        QSettings().setValue(setting, value);
        outdate();
    }

    void display() override
    {
        std::vector<std::string> tags = foundTags();
        sortByInterest(tags);
        m_smoothingText->setText(tr("Smooth %1").arg(smoothing(), 0, 'g', 3));
        const ChartOptions options{.across = across(),
                                   .smoothing = smoothing(),
                                   .leavesOutOutliers = m_outliers->isChecked(),
                                   .isLogScale = m_logScale->isChecked(),
                                   .hiddenRuns = session().view().place.hiddenRuns};
        m_grid->setContent(log(), std::move(tags), options, reasonForNoTags());
        m_grid->select(selectedTag());
    }

    /// Each run's value under the cursor, as it was logged.
    void readOut(const std::string& tag, double position, double reach, std::optional<std::size_t> pointedRun)
    {
        runs()->pointAt(pointedRun);
        if (tag.empty() || !log())
            return runs()->setValues({}, {});
        QStringList values(std::ssize(log()->runs));
        std::optional<std::int64_t> step;
        double nearest = qInf();
        for (const SeriesPtr& series : tickedSeries(tag)) {
            const std::size_t run = log()->placeOfRun(series->run);
            const Moment* moment = momentNear(*series, log()->runs[run], across(), position, reach);
            if (!moment)
                continue;
            values[static_cast<qsizetype>(run)] = qs(rounded(moment->value));
            const double distance =
                pointedRun == run ? -1 : std::abs(positionOf(*moment, log()->runs[run], across()) - position);
            if (distance < nearest) {
                nearest = distance;
                step = moment->step;
            }
        }
        runs()->setValues(step ? tr("At %1: %2").arg(qs(rounded(*step)), shown(tag)) : shown(tag), values);
    }

    ChartGrid* m_grid;
    Label* m_smoothingText = new Label;
    QSlider* m_smoothing = new QSlider(Qt::Horizontal);
    QCheckBox* m_outliers = new QCheckBox(tr("Ignore outliers"));
    QCheckBox* m_logScale = new QCheckBox(tr("Log"));
    QComboBox* m_across = comboBox(tr("Across"), {tr("Step"), tr("Elapsed"), tr("Clock")});
};

const PaneRegistration<CurvesPane, RecordSession>
    curvesPane({"curves", QT_TRANSLATE_NOOP("Pane", "Curves"), 1, noDocks}, LogPane::suits);

} // namespace

} // namespace tensorscope
