#include "views/plots/distribution_pane.h"

#include "model/analysis/content/token_text.h"
#include "model/analysis/summary/summary_text.h"

#include <QSettings>

namespace tensorscope {
namespace {

constexpr int figureRows = 6;

struct ShownFigure {
    QString name;
    QString value;
    Tone tone = Tone::Plain;
};

std::vector<ShownFigure> figuresOf(const Summary& summary)
{
    std::vector<ShownFigure> figures = {{QObject::tr("values"), qs(grouped(summary.values))}};
    const std::array named = {
        std::pair(Figure::Min, QObject::tr("min")),           std::pair(Figure::Median, QObject::tr("median")),
        std::pair(Figure::Max, QObject::tr("max")),           std::pair(Figure::Mean, QObject::tr("mean")),
        std::pair(Figure::Deviation, QObject::tr("std")),     std::pair(Figure::Nan, QObject::tr("NaN")),
        std::pair(Figure::Infinite, QObject::tr("infinite")), std::pair(Figure::ZeroShare, QObject::tr("zeros")),
        std::pair(Figure::Distinct, QObject::tr("distinct")), std::pair(Figure::LowerQuartile, QObject::tr("25%")),
        std::pair(Figure::UpperQuartile, QObject::tr("75%"))};
    for (const auto& [figure, name] : named) {
        const bool isAlarming =
            (figure == Figure::Nan || figure == Figure::Infinite) && figureValue(summary, figure) > 0;
        if (figureValue(summary, figure))
            figures.push_back({name, qs(figureText(summary, figure)), isAlarming ? Tone::Bad : Tone::Plain});
    }
    return figures;
}

} // namespace

DistributionPane::DistributionPane(Activity& activity)
    : m_reset(toolButton(tr("Reset Zoom"), {}, this, [this] { zoomTo(std::nullopt); })),
      m_plot(new HistogramPlot(activity)), m_job(activity, tr("Binning"))
{
    m_readOut->setAccessibleName(tr("Histogram read-out"));
    m_bins->setAccessibleName(tr("Bins"));
    m_bins->setToolTip(tr("The most bins to draw"));
    m_bins->setRange(2, 1024);
    m_bins->setValue(static_cast<int>(SummaryOptions().bins));
    m_bins->setSuffix(tr(" bins"));
    m_bins->setKeyboardTracking(false);
    m_log->setAccessibleName(tr("Log scale"));
    m_log->setChecked(QSettings().value("plots/logCounts").toBool());
    m_plot->setLogScale(m_log->isChecked());

    auto* grid = new QGridLayout(m_figures);
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(10);
    grid->setRowStretch(figureRows, 1);
    grid->setContentsMargins(6, 6, 10, 0);
    for (int i = 0; i < 2 * figureRows; ++i) {
        const auto& [name, value] = m_figureLabels.emplace_back(new Label({}, Tone::Muted), new Label);
        value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        grid->addWidget(name, i % figureRows, i / figureRows * 2);
        grid->addWidget(value, i % figureRows, i / figureRows * 2 + 1);
    }
    m_figures->setAccessibleName(tr("Figures"));
    m_figures->setBackgroundRole(QPalette::Base);
    m_figures->setAutoFillBackground(true);
    QBoxLayout* body = row({Stretched{m_plot}, m_figures}, 0);
    body->setSpacing(0);
    stack(this, {row({m_title, Stretched{m_readOut}, m_reset, m_controls, m_bins, m_shares, m_log}, 3), body})
        ->setStretch(1, 1);

    connect(m_bins, &QSpinBox::valueChanged, this, &DistributionPane::load);
    connect(m_log, &QCheckBox::toggled, m_plot, &HistogramPlot::setLogScale);
    connect(m_log, &QCheckBox::clicked, this, [](bool isLog) { QSettings().setValue("plots/logCounts", isLog); });
    m_shares->setChecked(true);
    m_shares->setToolTip(tr("Draws each in percent of its own values, in place of counts"));
    connect(m_shares, &QCheckBox::toggled, m_plot, &HistogramPlot::setShares);
    connect(m_plot, &Plot::readOut, this,
            [this](const QString& text) { m_readOut->setText(text.isEmpty() ? m_note : text); });
    connect(m_plot, &HistogramPlot::binsPicked, this, &DistributionPane::pick);
    connect(m_plot, &HistogramPlot::zoomRequested, this, &DistributionPane::zoom);
    connect(&m_job, &Job::failed, m_plot, &Plot::setMessage);
    connect(&m_job, &Job::stoppedByUser, this, [this] { m_plot->setMessage(tr("Stopped.")); });
    showNothing({});
}

void DistributionPane::showNothing(const QString& reason)
{
    showSources({}, {}, true);
    m_plot->setMessage(reason.isEmpty() ? " " : reason);
}

void DistributionPane::showSources(const QString& title, std::vector<DistributionSource> sources, bool isProvided)
{
    m_title->setText(title);
    m_plot->setAccessibleDescription(title);
    m_sources = std::move(sources);
    m_shares->setVisible(m_sources.size() > 1);
    m_log->setChecked(showsTokens() || QSettings().value("plots/logCounts").toBool()); // Padding dwarfs every word.
    m_plot->setDates(!m_sources.empty() && m_sources.front().isTime);
    m_isProvided = isProvided;
    m_provided.reset();
    m_summaries.clear();
    displayFigures(true);
    m_plot->setMessage(tr("Reading…"));
    zoomTo(std::nullopt);
}

void DistributionPane::showHistogram(const QString& title, Histogram histogram)
{
    showSources(title, {});
    m_plot->setSeries({{title, std::move(histogram)}});
}

void DistributionPane::provide(const Summary& summary, bool isComplete)
{
    m_provided.emplace(summary, isComplete);
    if (usesProvided())
        load();
}

bool DistributionPane::showsTokens() const
{
    return !m_sources.empty() && m_sources.front().labels && m_sources.front().labels->use == IdNames::Use::Vocabulary;
}

bool DistributionPane::usesProvided() const
{
    return m_isProvided && !m_range && std::cmp_equal(m_bins->value(), SummaryOptions().bins);
}

void DistributionPane::load()
{
    m_job.cancel();
    if (usesProvided() && m_provided)
        display({m_provided->first}, m_provided->second);
    if (usesProvided() || m_sources.empty())
        return;
    const bool areIntegers = !m_summaries.empty() && std::ranges::all_of(m_summaries, isInteger, &Summary::dtype);
    m_job.start([sources = m_sources, bins = m_bins->value(), range = m_range, areIntegers](
                    Job::Context& job) { return summariseAlike(sources, bins, range, areIntegers, job.progress); },
                [this](std::vector<Summary> summaries) { display(std::move(summaries), true); });
}

void DistributionPane::display(std::vector<Summary> summaries, bool isComplete)
{
    m_summaries = std::move(summaries);
    m_categories.clear();
    const Summary& first =
        *std::ranges::max_element(m_summaries, {}, [](const Summary& summary) { return summary.values > 0; });
    const IdNames* names = m_sources.front().labels.get();
    if (first.counts && (!first.numbers || showsTokens() || (names && first.counts->distinct <= plottedCategories))) {
        displayCategories();
    } else {
        std::vector<HistogramPlot::Series> series;
        for (std::size_t i = 0; i < m_summaries.size(); ++i)
            series.push_back({m_sources[i].name, m_summaries[i].numbers.value_or(NumberFigures()).picture()});
        m_plot->setSeries(std::move(series));
    }
    if (m_plot->series().empty()) {
        m_plot->setMessage(first.values == 0 ? tr("There are no values.")
                           : first.numbers   ? tr("No value is finite.")
                           : first.counts    ? tr("No value is common enough to be drawn.")
                                             : tr("Values of this type cannot be plotted."));
    }
    displayFigures(isComplete);
}

void DistributionPane::displayCategories()
{
    const auto same = [](const CommonValue& a, const CommonValue& b) {
        return a.number == b.number && a.text == b.text && a.size == b.size;
    };
    QStringList names;
    for (const Summary& summary : m_summaries) {
        for (const CommonValue& value : summary.counts.value_or(CountFigures()).commonest) {
            const bool isWorthABar =
                value.count > 1 || summary.counts.value_or(CountFigures()).distinct <= plottedCategories;
            if (isWorthABar && m_categories.size() < plottedCategories &&
                std::ranges::none_of(m_categories, std::bind_front(same, value))) {
                m_categories.push_back(value);
                const IdNames* labels = m_sources.front().labels.get();
                const std::string token =
                    showsTokens() ? nameOfId(static_cast<std::int64_t>(value.number), *labels) : "";
                names << (token.empty() ? qs(commonValueText(value, summary.dtype, labels)) : shown(token, 40));
            }
        }
    }
    std::vector<HistogramPlot::Series> series;
    for (std::size_t i = 0; i < m_summaries.size(); ++i) {
        const std::vector<CommonValue> own = m_summaries[i].counts.value_or(CountFigures()).commonest;
        Histogram histogram{.range = {0, 1}, .above = m_summaries[i].values};
        for (const CommonValue& category : m_categories) {
            const auto found = std::ranges::find_if(own, std::bind_front(same, category));
            histogram.above -= histogram.counts.emplace_back(found == own.end() ? 0 : found->count);
        }
        series.push_back({m_sources[i].name, std::move(histogram)});
    }
    m_plot->setSeries(std::move(series), names);
}

void DistributionPane::displayFigures(bool isComplete)
{
    std::vector<ShownFigure> figures =
        m_summaries.size() == 1 ? figuresOf(m_summaries.front()) : std::vector<ShownFigure>();
    for (std::size_t i = 0; m_summaries.size() > 1 && i < m_summaries.size(); ++i) {
        const NumberFigures numbers = m_summaries[i].numbers.value_or(NumberFigures());
        if (numbers.nan + numbers.infinite > 0)
            figures.push_back({m_sources[i].name.right(16),
                               tr("%1 not finite").arg(qs(grouped(numbers.nan + numbers.infinite))), Tone::Bad});
    }
    m_figures->setHidden(figures.empty());
    figures.resize(m_figureLabels.size());
    for (std::size_t i = 0; i < figures.size(); ++i) {
        m_figureLabels[i].first->setText(figures[i].name);
        m_figureLabels[i].second->show(figures[i].value, figures[i].tone);
    }
    const bool isEstimate = std::ranges::any_of(m_summaries, &Summary::isOfHistograms);
    const bool isComplex = !m_summaries.empty() && kindOf(m_summaries.front().dtype) == Kind::Complex;
    m_note = !isComplete  ? tr("partial: still reading")
             : isEstimate ? tr("estimated from logged histograms")
             : isComplex  ? tr("magnitudes")
                          : QString();
    m_readOut->setText(m_note);
}

void DistributionPane::pick(int first, int last)
{
    if (m_summaries.empty())
        return;
    if (!m_categories.empty()) {
        if (last < std::ssize(m_categories) && m_picksFilters)
            Q_EMIT valuesPicked(std::vector(m_categories.begin() + first, m_categories.begin() + last + 1));
        return;
    }
    const Histogram histogram = m_plot->series().front().histogram;
    if (m_picksFilters) {
        Q_EMIT binsPicked(histogram, first, last);
        return;
    }
    const NumberFigures numbers = m_summaries.front().numbers.value_or(NumberFigures());
    zoomTo(Interval{first < 0 ? numbers.min : histogram.edge(first),
                    last < std::ssize(histogram.counts) ? histogram.edge(last + 1) : numbers.max});
}

void DistributionPane::zoom(double factor, double around)
{
    const auto [low, high] = m_range.value_or(m_plot->series().front().histogram.range);
    const Number centre = low + (high - low) * around;
    zoomTo(Interval{centre - (centre - low) * factor, centre + (high - centre) * factor});
}

void DistributionPane::zoomTo(std::optional<Interval> range)
{
    const auto isUsable = [](Interval wanted) {
        return std::isfinite(static_cast<double>(wanted.high - wanted.low)) &&
               wanted.high - wanted.low > std::max<Number>(wanted.low.abs() * 1e-12, 1e-300);
    };
    if (range && (m_sources.empty() || !isUsable(*range)))
        return;
    m_range = range;
    m_reset->setVisible(range.has_value());
    load();
}

} // namespace tensorscope
