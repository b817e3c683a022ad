#include "views/records/column_distribution.h"

#include "model/analysis/logs/logged_histogram.h"
#include "model/loader/qt_text.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {
namespace {

constexpr std::array listedMeasures = {Measure::Values, Measure::Lengths, Measure::Sizes};

} // namespace

ColumnDistribution::ColumnDistribution(RecordSession& session)
    : SelectionDistribution(session.activity()), m_session(session)
{
    addControl(m_measure);
    showNothing(tr("Click a column to see its distribution."));
    connect(m_measure, &QComboBox::activated, this, [this](int choice) {
        m_session.edit([this, choice](View& view) {
            view.place.selected = m_session.selectedColumn();
            view.place.measure = choice == 0 ? "" : measureName(listedMeasures.at(choice));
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
    connect(&session.statistics(), &Result::changed, this, &ColumnDistribution::takeStatistics);
    session.state().watch(&Place::measure, this, [this] { plotSelection(); });
    connect(&session.current(), &Result::changed, this, [this] {
        if (m_isPlottingLogged || loggedInCurrentRecord())
            plotSelection();
    });
}

void ColumnDistribution::showPair(const QString& name, const std::vector<DistributionSource>& sides)
{
    m_measure->hide();
    setPicksFilters(false);
    SelectionDistribution::showPair(name, sides);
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
    if (showsPair() || column.empty())
        return;
    if (!records)
        return showNothing(tr("Reading…"));
    std::optional<Histogram> logged = loggedInCurrentRecord();
    m_isPlottingLogged = logged.has_value();
    m_measure->setHidden(m_isPlottingLogged);
    setPicksFilters(!m_isPlottingLogged);
    if (logged)
        return showHistogram(tr("%1, as logged in this record").arg(shown(column, 200)), std::move(*logged));

    m_measure->setCurrentIndex(static_cast<int>(std::ranges::find(listedMeasures, measure()) - listedMeasures.begin()));
    DistributionSource source = DistributionSource::ofColumn(shown(column, 200), records, column, measure());
    if (const ColumnHints& hints = records->info().hints; labelsOf(hints, column) && measure() == Measure::Values)
        source.labels = hints.at(column).names;
    showSources(source.name, {source}, measure() == Measure::Values);
    takeStatistics();
}

void ColumnDistribution::takeStatistics()
{
    if (showsPair() || m_isPlottingLogged || !m_session.selection().records())
        return;
    const RecordStatistics& all = *m_session.statistics().all();
    const ColumnStatistics* column = m_session.statistics().of(m_session.selectedColumn());
    if (column && measure() == Measure::Values && hasSources())
        provide(column->summary, all.isComplete);
    else if (!column && all.isComplete)
        showNothing(all.records == 0 ? tr("There are no records.") : tr("None of these records has this column."));
}

} // namespace tensorscope
