#include "app/window/tensor_page.h"

#include "app/window/export_choices.h"
#include "model/analysis/reports/source_report.h"
#include "model/export/export_preview.h"
#include "model/items/inspection_trees.h"
#include "model/items/tensor_tree.h"
#include "views/common/file_dialogs.h"
#include "views/tensors/histogram_sheet.h"
#include "views/tensors/tensor_compare_pane.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tensorscope {

TensorPage::TensorPage(Source source, TensorSetPtr set, std::vector<TensorId> order, std::shared_ptr<RunSession> run,
                       Activity& activity)
    : Page(std::move(source), {}, activity, tr("Search by name, or filter as in  nan > 0 or max > 100")),
      m_session(std::move(set), activity), m_order(std::move(order)), m_run(std::move(run)),
      m_list(new ListView(tr("Tensors"), activity))
{
    m_inspector = m_facts;
    addTab(m_list, tr("Tensors"), onlyDistribution);
    addTab(m_values, tr("Values"), bothDocks);
    addTab(m_heatmap, tr("Heatmap"), bothDocks);
    if (m_run)
        addSteps();
    addTab(m_problems, tr("Problems"), onlyDistribution);
    addTab(m_details, tr("Details"), noDocks);
    m_filterBar->setNames(tensorFilterColumns(), true);
    m_filterBar->setSearchedColumn("readable_name");
    m_distribution->showNothing(tr("Choose a tensor to see its distribution."));

    connect(&m_session, &TensorSession::statisticsChanged, this, &TensorPage::listTensors);
    connect(&m_session, &TensorSession::stateChanged, this, &TensorPage::takeReport);
    connect(&m_cursor, &TensorCursor::sliceChanged, this, &TensorPage::plotSelection);
    connect(m_list, &ListView::chosen, this,
            [this](TensorId id) { id == m_current ? plotSelection() : selectTensor(id); });
    connect(m_list, &QTableView::activated, this,
            [this] { showTab(m_cursor.hasTensor() && isNumeric(m_cursor.tensor().dtype) ? m_heatmap : m_values); });
    connect(m_list, &TableView::menuRequested, this, [this](QMenu* menu) { addMenuEntries(menu, m_selected); });
    connect(&m_list->list(), &ListModel::arranged, this, [this] {
        m_filterBar->setCount(m_filter.empty() ? QString()
                                               : tr("%1 of %2")
                                                     .arg(qs(grouped(m_list->list().rowCount())),
                                                          qs(grouped(tensors().info().tensors.size()))));
    });
    connect(m_problems, &ProblemsPane::problemChosen, this, [this](const Problem& problem) {
        if (problem.tensor)
            goTo({"tensors", *problem.tensor});
    });
    connect(m_problems, &ProblemsPane::findingChosen, this, [this](const Finding& finding) {
        goTo({"heatmap", finding.tensor, m_filter});
        m_cursor.setSlice({});
        if (finding.firstIndex)
            m_cursor.jumpTo({finding.firstIndex->begin(), finding.firstIndex->end()});
    });

    const Json details = describeTensors(tensors().info());
    const auto state = details["optimizer_values"].get<std::uint64_t>();
    m_status = qs(fmt::format("{}, {}{}, {}, {}", counted(details["tensors"], "tensor"),
                              counted(details["parameters"], "parameter"),
                              state > 0 ? " and " + counted(state, "optimizer value") : "", humanSize(details["bytes"]),
                              tensors().info().format));
    m_briefSize = roughCount(details["parameters"]);
    showDetails(details);
    listTensors();
    takeReport();
    // The largest of the first weights says more than whatever sorts first.
    const std::span first = std::span(m_order).first(std::min<std::size_t>(m_order.size(), 16));
    const auto size = [this](TensorId id) {
        const TensorInfo& tensor = tensors().tensor(id);
        return std::pair(tensor.role == Role::Weight && isNumeric(tensor.dtype),
                         std::min<std::uint64_t>(tensor.items(), 1 << 20));
    };
    if (!first.empty())
        selectTensor(*std::ranges::max_element(first, {}, size));
}

TensorPage::~TensorPage()
{
    destroyPanes();
}

void TensorPage::addSteps()
{
    addTab(m_steps = new StepsPane(*m_run, m_activity), tr("Steps"), noDocks);
    const std::vector<Source>& saves = m_run->source().children;
    connect(m_steps, &StepsPane::saveRequested, this, [this, &saves](std::size_t save, const std::string& tensor) {
        Q_EMIT saveRequested(
            saves[save], {tensor.empty() ? "tensors" : "heatmap", tensor, {}, std::nullopt, !tensor.empty()}, nullptr);
    });
    connect(m_steps, &StepsPane::tensorRequested, this, &Page::askForPart);
    connect(m_steps, &StepsPane::comparisonRequested, this, [this, &saves](std::size_t earlier, std::size_t later) {
        Q_EMIT saveRequested(saves[earlier], {}, &saves[later]);
    });
}

std::vector<std::pair<QString, std::string>> TensorPage::parts() const
{
    std::vector<std::pair<QString, std::string>> all;
    for (const TensorInfo& tensor : tensors().info().tensors)
        all.emplace_back(qs(tensor.label()), tensor.name);
    return all;
}

void TensorPage::goTo(const Place& place)
{
    Page::goTo(place);
    if (place.seeksNonFinite)
        m_cursor.seek(TensorCursor::Landmark::NextNonFinite);
}

void TensorPage::select(const std::string& name)
{
    const std::optional<TensorId> id = tensors().info().find(name);
    if (!id)
        return fail(tr("There is no tensor \"%1\".").arg(shown(name)));
    if (id != m_current)
        selectTensor(*id);
}

void TensorPage::selectTensor(TensorId id)
{
    m_current = id;
    m_selected = tensors().tensor(id).name;
    m_list->showItem(id);
    m_cursor.setTensor(m_session.tensors(), id);
    m_facts->showNodes(tensorFacts(tensors(), id));
    if (m_steps)
        m_steps->showTensor(tensors().tensor(id));
    Q_EMIT moved();
}

void TensorPage::applyFilter(const std::string& filter)
{
    if (!filter.empty())
        requireTensorFilter(Filter(filter));
    m_filterBar->setText(filter);
    if (std::exchange(m_filter, filter) == filter)
        return;
    listTensors();
    auto* comparison = qobject_cast<TensorComparePane*>(m_comparison);
    const bool isShownThere = comparison && comparison->setFilter(filter) && m_tabs->currentWidget() == comparison;
    if (!filter.empty() && !isShownThere)
        showTab(m_list);
    Q_EMIT moved();
}

void TensorPage::listTensors()
{
    const auto narrow = [set = m_session.tensors(), statistics = m_session.statistics(),
                         text = m_filter](std::vector<std::size_t>& items) {
        items = filterTensors(set->info(), items, Filter(text), [&](TensorId id) { return (*statistics)[id].get(); });
    };
    ListContent content = tensorList(m_session.tensors(), m_session.statistics());
    content.items = m_order;
    m_list->setPlaceholder(m_filter.empty() ? tr("There are no tensors.") : tr("No tensor matches the filter."));
    m_list->list().setContent(std::move(content), m_filter.empty() ? ListModel::Narrow() : narrow);
}

void TensorPage::takeReport()
{
    const CheckReport* report = m_session.report().get();
    const QString state = report       ? QString()
                          : isPaused() ? tr("Stopped before every tensor was read.")
                                       : tr("Still looking…");
    showTroubles({tensors().info().warnings, report ? report->problems : tensors().info().problems,
                  report ? report->findings : std::vector<Finding>()},
                 state);
    Q_EMIT statusChanged();
}

void TensorPage::plotSelection()
{
    constexpr std::size_t mostOverlaid = 7;
    if (!m_current)
        return;
    std::vector<DistributionSource> sources;
    const std::vector<std::size_t> ids = m_list->selectedItems();
    for (const TensorId id : ids.size() > 1 && ids.size() <= mostOverlaid ? ids : std::vector<std::size_t>())
        sources.push_back(
            DistributionSource::ofTensor(shown(tensors().tensor(id).label(), 60), m_session.tensors(), id));
    if (!sources.empty())
        return m_distribution->showSources(qs(counted(sources.size(), "tensor")), sources);

    const QString name =
        shown(m_cursor.tensor().label(), 200) + (m_cursor.slice().empty() ? "" : " [" + qs(m_cursor.slice()) + "]");
    const TensorStatistics* known = m_cursor.slice().empty() ? (*m_session.statistics())[*m_current].get() : nullptr;
    const bool isKnown = known && !known->problem;
    m_distribution->showSources(name, {DistributionSource::ofTensor(name, m_cursor.sliced(), 0)}, isKnown);
    if (isKnown)
        m_distribution->provide(known->summary, true);
}

void TensorPage::exportSelection(bool asRepair)
{
    ExportOffer offer{m_session.tensors(), baseRequest(), exportStem(asRepair ? "clean" : "export")};
    offer.request.options = {.format = asRepair ? ExportFormat::Checkpoint : ExportFormat::Safetensors,
                             .skipsDamaged = asRepair};
    const bool showsValues = m_tabs->currentWidget() == m_values || m_tabs->currentWidget() == m_heatmap;
    addTensorChoices(
        offer,
        {tensors(), m_list->selectedItems(), m_filter, m_list->list().content().items.size(), m_cursor, showsValues},
        asRepair);
    auto* dialog = new ExportDialog(this, std::move(offer), m_activity);
    connect(dialog, &ExportDialog::exported, this,
            [this](const ExportRequest& request) { m_exports[request.options.output] = request.tensors; });
    dialog->open();
}

void TensorPage::compareWith(const Source& other)
{
    const auto exported = m_exports.find(other.paths.front());
    auto* pane = new TensorComparePane(m_session.tensors(), shown(m_source.name), other,
                                       exported == m_exports.end() ? nullptr : &exported->second, m_activity);
    connect(pane, &TensorComparePane::pairChosen, this, &TensorPage::plotPair);
    pane->setFilter(m_filter);
    showComparison(pane);
}

void TensorPage::addMenuEntries(QMenu* menu, const std::string& name)
{
    menu->addSeparator();
    if (name.empty()) {
        QAction* save = menu->addAction(tr("Save All Histograms…"), this, [this] {
            askForTarget(this, "histograms.pdf", {tr("PDF (*.pdf)"), tr("CSV (*.csv)")},
                         [this](const Path& path) { saveAllHistograms(this, m_session, path); });
        });
        return save->setEnabled(m_session.report() != nullptr);
    }
    menu->addAction(tr("Show Values"), this, [this, name] { goTo({"values", name, m_filter}); });
    menu->addAction(tr("Show Heatmap"), this, [this, name] { goTo({"heatmap", name, m_filter}); });
    menu->addAction(tr("Copy Key"), this,
                    [name] { QGuiApplication::clipboard()->setText(qs(textForClipboard(name))); });
}

} // namespace tensorscope
