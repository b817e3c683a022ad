#include "app/window/record_page.h"

#include "app/window/export_choices.h"
#include "app/window/record_menus.h"
#include "model/analysis/checks/filter_text.h"
#include "model/analysis/reports/source_report.h"
#include "model/analysis/runs/logged_histogram.h"
#include "model/items/cell_preview.h"
#include "model/items/tensor_tree.h"
#include "model/query/filter/filter_writing.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"
#include "views/records/record_compare_pane.h"

namespace tensorscope {

RecordPage::RecordPage(Source source, DecodeAs as, RecordSetPtr records, Activity& activity)
    : Page(std::move(source), std::move(as), activity, tr("Filter, as in  label == 3 and len(tokens) > 512")),
      m_session(std::move(records), activity), m_table(new RecordTablePane(m_session)),
      m_gallery(new GalleryPane(m_session)), m_overview(new ListView(tr("Overview"), activity)),
      m_record(new InspectorPane(m_session, m_cursor)),
      m_check(toolButton(tr("Check the Values"), {}, this, [this] { m_session.check(); })),
      m_exportRest(toolButton(tr("Export the Rest…"), {}, this, [this] { exportSelection(true); }))
{
    m_inspector = m_record;
    addTab(m_table, tr("Table"), bothDocks);
    addTab(m_gallery, tr("Gallery"), bothDocks);
    if (!m_session.stored()->info().stepColumn.empty())
        addTab(m_curves = new CurvesPane(activity), tr("Curves"), {.inspector = true, .distribution = false});
    addTab(m_overview, tr("Overview"), onlyDistribution);
    addTab(m_values, tr("Values"), bothDocks);
    addTab(m_heatmap, tr("Heatmap"), bothDocks);
    addTab(m_problems, tr("Problems"), onlyDistribution);
    addTab(m_details, tr("Details"), noDocks);
    for (QWidget* pane : std::initializer_list<QWidget*>{m_gallery, m_values, m_heatmap})
        setTabVisible(pane, false); // Until there is something for them to show.
    m_exportRest->setToolTip(tr("Exports every record that has no error"));
    m_problems->addControl(m_exportRest);
    m_problems->addControl(m_check);
    m_distribution->addControl(m_measure);
    m_distribution->showNothing(tr("Click a column to see its distribution."));
    m_overview->setPlaceholder(tr("No features yet."));
    connectPanes();
    connectSession();
    takeProblems();
}

RecordPage::~RecordPage()
{
    destroyPanes();
}

void RecordPage::connectPanes()
{
    connect(m_table, &RecordTablePane::recordChosen, this, &RecordPage::showRecord);
    connect(m_table, &RecordTablePane::columnChosen, this, &RecordPage::select);
    connect(
        m_table, &RecordTablePane::menuRequested, this, [this](QMenu* menu, const std::string& name, bool isOnCell) {
            const Record* record = m_record->record().get();
            if (const Array* cell =
                    isOnCell && record && record->origin.number == m_current ? record->find(name) : nullptr)
                addValueEntries(menu, name, cell->values, [this](const std::string& filter) { narrowFilter(filter); });
            addMenuEntries(menu, name);
        });
    connect(&m_table->model(), &RecordTableModel::picturesMet, this, [this](const std::string& name) {
        m_gallery->offerColumn(name);
        setTabVisible(m_gallery, true);
    });
    connect(m_gallery, &GalleryPane::recordChosen, this, [this](RecordNumber number, const std::string& column) {
        m_record->showColumn(column);
        showRecord(number);
    });
    connect(m_gallery, &GalleryPane::narrowingRequested, this, &RecordPage::narrowFilter);
    connect(m_gallery, &GalleryPane::boxesRequested, this, [this] { askForBoxColumns(this, m_session); });
    connect(m_record, &InspectorPane::columnChosen, this, &RecordPage::select);
    connect(m_record, &InspectorPane::recordLoaded, this, &RecordPage::takeRecord);
    connect(m_record, &InspectorPane::menuRequested, this, [this](QMenu* menu, const Inspected& value) {
        addValueEntries(menu, value.column, value.array.values,
                        [this](const std::string& filter) { narrowFilter(filter); });
        addMenuEntries(menu, value.column);
    });
    const auto nameAt = [this](std::size_t item) {
        const std::vector<ColumnStatistics>& columns = m_session.statistics()->columns;
        return item < columns.size() ? columns[item].profile.key.name : m_selected;
    };
    connect(m_overview, &ListView::chosen, this, [this, nameAt](std::size_t item) { select(nameAt(item)); });
    connect(m_overview, &TableView::menuRequested, this, [this](QMenu* menu) { addMenuEntries(menu, m_selected); });
    connect(m_problems, &ProblemsPane::findingChosen, this, &RecordPage::showFinding);
    connect(m_problems, &ProblemsPane::problemChosen, this, [this](const Problem& problem) {
        if (problem.record)
            goTo({.view = "table", .record = problem.record});
    });
    connect(m_measure, &QComboBox::activated, this, &RecordPage::plotSelection);
    connect(m_distribution, &DistributionPane::binsPicked, this,
            [this](const Histogram& histogram, int first, int last) {
                narrowFilter(filterForBins(selectedKey(), measure(), histogram, first, last));
            });
    connect(m_distribution, &DistributionPane::valuesPicked, this, [this](const std::vector<CommonValue>& values) {
        narrowFilter(filterForCommonValues(selectedKey(), measure(), values));
    });
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        if (m_current)
            showRecord(*m_current);
    });
}

void RecordPage::connectSession()
{
    connect(&m_session, &RecordSession::stateChanged, this, &RecordPage::takeRows);
    connect(&m_session, &RecordSession::rowsReset, this, [this] { m_current.reset(); });
    connect(&m_session, &RecordSession::columnsAdded, this, &RecordPage::takeColumns);
    connect(&m_session, &RecordSession::statisticsChanged, this, &RecordPage::takeStatistics);
    connect(&m_session, &RecordSession::problemsChanged, this, &RecordPage::takeProblems);
    connect(&m_session, &RecordSession::visibleChanged, this, &RecordPage::plotSelection);
    connect(&m_session, &RecordSession::visibleChanged, this, &RecordPage::loadCurves);
    connect(&m_session, &RecordSession::appearanceChanged, this, &RecordPage::plotSelection);
}

QString RecordPage::status() const
{
    const RecordSetInfo& info = m_session.stored()->info();
    const IndexState& index = m_session.index();
    const std::string codec = compressionOf(info);
    return qs(fmt::format("{}{} in {}, {}{}, {}", counted(index.records, "record"), index.complete ? "" : " so far",
                          counted(info.files.size(), "file"), humanSize(info.storedBytes()),
                          codec == "none" ? "" : ", " + codec,
                          printable(info.payloadStandsAlone ? info.payload : info.format)));
}

QString RecordPage::briefSize() const
{
    return roughCount(m_session.index().records);
}

std::vector<File> RecordPage::files() const
{
    std::vector<File> all;
    std::ranges::transform(m_session.stored()->info().files, std::back_inserter(all), &RecordFile::file);
    return all;
}

std::vector<std::pair<QString, std::string>> RecordPage::parts() const
{
    std::vector<std::pair<QString, std::string>> all;
    for (const std::string& name : m_session.columns())
        all.emplace_back(shown(name, 200), name);
    return all;
}

void RecordPage::shareWith(Page& split) const
{
    if (auto* records = qobject_cast<RecordPage*>(&split))
        records->m_session.shareNames(m_session.reading());
}

std::function<void(Page&)> RecordPage::handOver() const
{
    if (m_session.columns().empty())
        return Page::handOver();
    return [reading = m_session.reading()](Page& page) {
        if (auto* records = qobject_cast<RecordPage*>(&page))
            records->m_session.adopt(reading);
    };
}

Place RecordPage::place() const
{
    Place here = Page::place();
    here.record = m_current;
    return here;
}

void RecordPage::goTo(const Place& place)
{
    Page::goTo(place);
    m_awaited = place.record;
    takeRows();
}

void RecordPage::select(const std::string& name)
{
    m_hasChosenColumn = true;
    m_record->showColumn(name);
    if (std::exchange(m_selected, name) == name)
        return;
    m_table->showColumn(name);
    if (m_curves)
        m_curves->showColumn(name);
    m_measure->setCurrentIndex(0);
    plotSelection();
    Q_EMIT moved();
}

void RecordPage::applyFilter(const std::string& filter)
{
    m_filterBar->setText(filter);
    if (std::exchange(m_filter, filter) == filter)
        return;
    m_session.setFilter(filter);
    Q_EMIT moved();
}

void RecordPage::narrowFilter(const std::string& filter)
{
    applyFilter(bothFilters(m_filter, filter));
}

void RecordPage::showRecord(RecordNumber number)
{
    m_current = number;
    m_record->showRecord(number);
    m_table->showRecord(number);
    m_gallery->showRecord(number);
}

void RecordPage::focusGoToRecord()
{
    showTab(m_table);
    m_table->focusGoTo();
}

void RecordPage::takeColumns()
{
    TreeNode::List nodes;
    for (const std::string& name :
         std::span(m_session.columns()).subspan(std::exchange(m_listedColumns, m_session.columns().size())))
        nodes.push_back(TreeNode::make({.name = shown(name, 200), .icon = "column", .target = NamedPart{name}}));
    Q_EMIT partsAdded(nodes);
    if (m_hasChosenColumn)
        m_table->showColumn(m_selected);
    m_filterBar->setNames(m_session.columns(), m_session.areColumnsComplete());
}

void RecordPage::takeRows()
{
    const RowOrder& rows = m_session.rows();
    if (m_awaited == RecordRange::noEnd && m_session.areRowsComplete() && rows.size() > 0)
        m_awaited = rows.numberAt(rows.size() - 1);
    if (m_awaited && rows.rowOf(*m_awaited))
        showRecord(std::exchange(m_awaited, std::nullopt).value_or(0));
    else if (!m_current && rows.size() > 0 && (!m_awaited || m_session.areRowsComplete()))
        showRecord(rows.numberAt(0));
    m_filterBar->setCount(m_filter.empty() ? QString()
                                           : tr("%1%2 of %3")
                                                 .arg(qs(grouped(rows.size())), m_session.areRowsComplete() ? "" : "+",
                                                      qs(grouped(m_session.index().records))));
    if (!m_areDetailsComplete && (m_session.index().complete || m_details->tree().rowCount() == 0)) {
        m_areDetailsComplete = m_session.index().complete;
        showDetails(describeRecords(*m_session.stored()));
    }
    Q_EMIT statusChanged();
}

void RecordPage::takeStatistics()
{
    const std::shared_ptr<const RecordStatistics>& statistics = m_session.statistics();
    m_overview->list().setContent(overviewList(statistics, m_session.hints()));
    m_filterBar->setNames(m_session.columns(), m_session.areColumnsComplete());
    m_tabs->setTabText(m_tabs->indexOf(m_overview), statistics->isComplete ? tr("Overview") : tr("Overview (partial)"));
    if (m_selected.empty() && !statistics->columns.empty()) {
        m_selected = mostTellingColumn(*statistics);
        m_table->markColumn(m_selected);
        plotSelection();
    }
    if (const ColumnStatistics* column = m_session.statisticsOf(m_selected);
        column && !m_isPlottingPair && measure() == Measure::Values)
        m_distribution->provide(column->summary, statistics->isComplete);
    else if (!column && statistics->isComplete && !m_isPlottingPair)
        m_distribution->showNothing(statistics->records == 0 ? tr("There are no records.")
                                                             : tr("None of these records has this column."));
    if (m_session.areColumnsComplete() && !m_selected.empty() &&
        std::ranges::count(m_session.columns(), m_selected) == 0)
        fail(shown(
            fmt::format("There is no column \"{}\".{}", m_selected, suggestNearest(m_selected, m_session.columns()))));
}

void RecordPage::takeProblems()
{
    const std::shared_ptr<const std::vector<Finding>>& findings = m_session.findings();
    QString state;
    if (m_session.isChecking() || !m_session.statistics()->isComplete)
        state = m_session.isPaused() ? tr("Stopped before every record was read.") : tr("Still looking…");
    else if (!findings)
        state = tr("Every checksum has been checked, but not yet the values.");
    m_check->setVisible(!findings && !m_session.isChecking());
    m_exportRest->setVisible(findings && hasErrors(*findings));
    showTroubles(
        {m_session.stored()->info().warnings, m_session.problems(), findings ? *findings : std::vector<Finding>()},
        findings ? QString() : state);
}

void RecordPage::takeRecord()
{
    if (std::ranges::any_of(m_record->record()->cells,
                            [](const NamedArray& cell) { return cell.array.values.size > 8; })) {
        for (QWidget* pane : {m_values, m_heatmap})
            setTabVisible(pane, true);
    }
    if (m_isPlottingLogged || selectedHistogram())
        plotSelection();
}

ColumnKey RecordPage::selectedKey() const
{
    return {m_selected, m_distribution->summaries().front().dtype};
}

/// What the current record of a log holds in the selected column, if that is a histogram.
std::optional<Histogram> RecordPage::selectedHistogram() const
{
    const Array* cell = m_curves && m_record->record() ? m_record->record()->find(m_selected) : nullptr;
    return cell ? loggedHistogram(*cell) : std::nullopt;
}

void RecordPage::plotSelection()
{
    if (m_selected.empty() || !m_session.visible())
        return;
    std::optional<Histogram> logged = selectedHistogram();
    m_isPlottingLogged = logged.has_value();
    if (logged) {
        m_measure->hide();
        m_distribution->setPicksFilters(false);
        return m_distribution->showHistogram(tr("%1, as logged in this record").arg(shown(m_selected, 200)),
                                             std::move(*logged));
    }
    DistributionSource source =
        DistributionSource::ofColumn(shown(m_selected, 200), m_session.visible(), m_selected, measure());
    if (labelsOf(m_session.hints(), m_selected) && measure() == Measure::Values)
        source.labels = m_session.hints().at(m_selected).names;
    m_isPlottingPair = false;
    m_measure->show();
    m_distribution->setPicksFilters(true);
    m_distribution->showSources(source.name, {source}, measure() == Measure::Values);
    takeStatistics();
}

void RecordPage::loadCurves()
{
    if (!m_curves)
        return;
    m_curvesJob.start(
        [log = m_session.visible()](Job::Context& job) { return readCurves(*log, ColumnChoice::all(), job.progress); },
        [this](std::vector<Curve> curves) {
            m_curves->setCurves(std::move(curves));
            if (m_hasChosenColumn)
                m_curves->showColumn(m_selected);
        });
}

void RecordPage::showFinding(const Finding& finding)
{
    const bool isAboutPictures =
        finding.id.starts_with("box") || finding.id.starts_with("image") || finding.id == "lists-uneven";
    const bool isColumn = std::ranges::count(m_session.columns(), finding.column) > 0;
    goTo({isAboutPictures && m_tabs->isTabVisible(m_tabs->indexOf(m_gallery)) ? "gallery" : "table",
          isColumn ? finding.column : "", finding.where});
}

void RecordPage::exportSelection(bool asRepair)
{
    ExportOffer offer{m_session.stored(), baseRequest(), exportStem(asRepair ? "clean" : "export")};
    offer.request.options = {.format = asRepair ? ExportFormat::TfRecord : ExportFormat::Csv, .skipsDamaged = asRepair};
    addRecordChoices(offer, m_session, *m_table, m_selected, asRepair);
    (new ExportDialog(this, std::move(offer), m_activity))->open();
}

void RecordPage::compareWith(const Source& other)
{
    auto* pane = new RecordComparePane(m_session, shown(m_source.name), other);
    connect(pane, &RecordComparePane::filterRequested, this,
            [this](const std::string& filter) { goTo({.view = "table", .filter = filter}); });
    connect(pane, &RecordComparePane::pairChosen, this,
            [this](const QString& name, const std::vector<DistributionSource>& sides) {
                plotPair(name, sides);
                m_measure->setHidden(m_isPlottingPair);
                m_distribution->setPicksFilters(!m_isPlottingPair);
            });
    showComparison(pane);
}

void RecordPage::addMenuEntries(QMenu* menu, const std::string& name)
{
    menu->addSeparator();
    if (!name.empty())
        return addColumnEntries(menu, this, m_session, name, m_record->record());
    menu->addAction(tr("Python and Parser Configuration…"), this, [this] { showSchema(this, m_session); });
    menu->addAction(tr("Check Against a Parser Configuration…"), this, [this] {
        askForFile(this, tr("Parser configuration"), [this](const Path& path) {
            m_session.loadSchema(path);
            showTab(m_problems);
        });
    });
    menu->addAction(tr("Boxes…"), this, [this] { askForBoxColumns(this, m_session); });
    menu->addAction(tr("Decode As…"), this, [this] {
        askForMessageType(this, m_activity, m_as, [this](const DecodeAs& as) { Q_EMIT reopenRequested(as); });
    });
}

} // namespace tensorscope
