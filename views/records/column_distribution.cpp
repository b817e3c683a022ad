#include "views/records/column_distribution.h"

#include "model/analysis/logs/logged_histogram.h"
#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {
namespace {

constexpr std::array listedMeasures = {Measure::Values, Measure::Lengths, Measure::Sizes};

bool hasFewClasses(const ColumnStatistics& column)
{
    const Summary& summary = column.summary;
    const bool isFloatLabel = summary.numbers && summary.numbers->min == 0 && summary.numbers->max == 1;
    return isFloatLabel ||
           (summary.counts && summary.counts->distinct <= 1000 && summary.counts->distinct * 2 <= summary.values);
}

} // namespace

ColumnDistribution::ColumnDistribution(RecordSession& session)
    : SelectionDistribution(session.activity()), m_session(session),
      m_split(new ColumnBox(session, tr("Split by"), tr("Split by…"), hasFewClasses)),
      m_splitJob(session.activity(), tr("Splitting"))
{
    addControl(m_split);
    addControl(m_measure);
    connect(m_split, &ColumnBox::picked, this, [this](const std::string& column) {
        m_session.edit([&column](View& view) { view.place.splitBy = column; });
    });
    connect(&m_splitJob, &Job::failed, this, &DistributionPane::showNothing);
    connect(&m_splitJob, &Job::stoppedByUser, this, [this] { showNothing(tr("Stopped.")); });
    session.state().watch(&Place::splitBy, this, [this] { plotSelection(); });
    showNothing(tr("Click a column to see its distribution."));
    connect(m_measure, &QComboBox::activated, this, [this](int choice) {
        m_session.edit([this, choice](View& view) {
            view.place.selected = m_session.selectedColumn();
            view.place.measure =
                listedMeasures.at(choice) == usualMeasure() ? "" : measureName(listedMeasures.at(choice));
        });
    });
    connect(this, &DistributionPane::binsPicked, this, [this](const Histogram& histogram, int first, int last) {
        m_session.narrowFilter(filterForBins(selectedKey(), measure(), histogram, first, last));
    });
    connect(this, &DistributionPane::valuesPicked, this, [this](const std::vector<CommonValue>& values) {
        m_session.narrowFilter(filterForCommonValues(selectedKey(), measure(), values));
    });
    connect(&session, &RecordSession::selectedColumnChanged, this, &ColumnDistribution::plotSelection);
    connect(&session.selection(), &Result::changed, this, &ColumnDistribution::plotSelection);
    const auto followData = [this] {
        if (measure() != m_plotted)
            plotSelection();
        else
            takeStatistics();
    };
    connect(&session.statistics(), &Result::changed, this, followData);
    connect(&session.columns(), &ColumnCatalogue::picturesAdded, this, followData);
    session.state().watch(&Place::measure, this, [this] { plotSelection(); });
    connect(&session.current(), &Result::changed, this, [this] {
        if (m_isPlottingLogged || loggedInCurrentRecord())
            plotSelection();
    });
}

void ColumnDistribution::showPair(const QString& name, const std::vector<DistributionSource>& sides)
{
    m_splitJob.cancel();
    m_split->hide();
    m_measure->hide();
    setPicksFilters(false);
    SelectionDistribution::showPair(name, sides);
}

Measure ColumnDistribution::usualMeasure() const
{
    const ColumnStatistics* column = m_session.statistics().of(m_session.selectedColumn());
    const bool isEncoded = column && column->profile.key.dtype == DType::String;
    return isEncoded && std::ranges::contains(m_session.columns().withPictures(), column->profile.key.name)
               ? Measure::Sizes
               : Measure::Values;
}

std::optional<Histogram> ColumnDistribution::loggedInCurrentRecord() const
{
    const std::shared_ptr<const Record>& record = m_session.current().record();
    const Array* cell =
        isLog(m_session.stored()->info()) && record ? record->find(m_session.selectedColumn()) : nullptr;
    return cell ? loggedHistogram(*cell) : std::nullopt;
}

void ColumnDistribution::plotSelection()
{
    const std::string& column = m_session.selectedColumn();
    const RecordSetPtr& records = m_session.selection().records();
    m_splitJob.cancel();
    m_plotted = measure();
    if (showsPair() || column.empty())
        return;
    if (!records || !m_session.reading().current())
        return showNothing(tr("Reading…"));
    std::optional<Histogram> logged = loggedInCurrentRecord();
    m_isPlottingLogged = logged.has_value();
    m_measure->setHidden(m_isPlottingLogged);
    m_split->setHidden(m_isPlottingLogged);
    m_split->setChoice(m_session.view().place.splitBy);
    setPicksFilters(!m_isPlottingLogged);
    if (logged)
        return showHistogram(tr("%1, as logged in this record").arg(shown(column, 200)), std::move(*logged));

    m_measure->setCurrentIndex(static_cast<int>(std::ranges::find(listedMeasures, measure()) - listedMeasures.begin()));
    DistributionSource source = DistributionSource::ofColumn(shown(column, 200), records, column, measure());
    if (const ColumnHints& hints = records->info().hints; namesOf(hints, column) && measure() == Measure::Values)
        source.labels = hints.at(column).names;
    const ColumnHint* hint = hintFor(records->info().hints, column);
    source.isTime = hint && hint->isTime && measure() == Measure::Values;
    if (!m_session.view().place.splitBy.empty())
        return plotSplit(source);
    showSources(source.name, {source}, measure() == Measure::Values);
    takeStatistics();
}

void ColumnDistribution::plotSplit(const DistributionSource& whole)
{
    showNothing(tr("Reading…"));
    const auto work = [reading = m_session.reading().current(), view = m_session.view(),
                       column = m_session.selectedColumn(), measured = measure(),
                       options =
                           SelectionOptions{.findings = m_session.reading().findings()}](Job::Context& job) mutable {
        view.columns.clear();
        return DistributionSource::ofGroups(
            groupSelection(*reading, view, {filterName(view.place.splitBy)}, job.progress, options),
            selectRecords(*reading, view, job.progress, options), column, measured);
    };
    m_splitJob.start(work, [this, whole](std::vector<DistributionSource> sources) {
        if (sources.empty())
            return showNothing(tr("There are no records."));
        sources.front().labels = whole.labels;
        sources.front().isTime = whole.isTime;
        showSources(whole.name, std::move(sources));
    });
}

void ColumnDistribution::takeStatistics()
{
    if (showsPair() || m_isPlottingLogged || !m_session.selection().records() ||
        !m_session.view().place.splitBy.empty())
        return;
    const RecordStatistics& all = *m_session.statistics().all();
    const ColumnStatistics* column = m_session.statistics().of(m_session.selectedColumn());
    if (column && measure() == Measure::Values && hasSources())
        provide(column->summary, all.isComplete);
    else if (!column && all.isComplete)
        showNothing(all.records == 0 ? tr("There are no records.") : tr("None of these records has this column."));
}

} // namespace tensorscope
