#include "app/window/page.h"

#include "model/export/safe_names.h"
#include "model/items/inspection_trees.h"
#include "views/common/theme.h"
#include "views/dialogs/go_to_dialog.h"
#include "views/tensors/heatmap_pane.h"
#include "views/tensors/values_pane.h"

namespace tensorscope {

Page::Page(Source source, DecodeAs as, Activity& activity, const QString& filterExample)
    : m_source(std::move(source)), m_as(std::move(as)), m_activity(activity), m_cursor(activity),
      m_filterBar(new FilterBar(filterExample)), m_values(new ValuesPane(m_cursor)),
      m_heatmap(new HeatmapPane(m_cursor)), m_problems(new ProblemsPane(activity)),
      m_distribution(new DistributionPane(activity))
{
    m_tabs->setDocumentMode(true);
    m_tabs->setAccessibleName(tr("Views"));
    stack(this, {m_filterBar, Stretched{m_tabs}});
    connect(m_filterBar, &FilterBar::applied, this, &Page::applyFilter);
    connect(m_tabs, &QTabWidget::currentChanged, this, &Page::moved);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        if (m_comparison && m_tabs->currentWidget() != m_comparison && std::exchange(m_isPlottingPair, false))
            plotSelection();
    });
    connect(m_problems, &ProblemsPane::repairRequested, this, [this] { exportSelection(true); });
}

void Page::destroyPanes()
{
    blockSignals(true);
    m_tabs->disconnect(this);
    delete m_inspector;
    delete m_distribution;
    while (QWidget* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

Place Page::place() const
{
    return {m_tabs->currentWidget()->objectName(), m_selected, m_filter};
}

void Page::goTo(const Place& place)
{
    try {
        if (!place.filter.empty())
            Filter{place.filter};
        applyFilter(place.filter);
    } catch (const FilterError& error) {
        m_filterBar->setText(place.filter);
        fail(tr("The filter has a mistake: %1").arg(shown(error.what())));
    }
    if (!place.name.empty())
        select(place.name);
    QStringList views;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        views << m_tabs->widget(tab)->objectName();
    if (const auto tab = static_cast<int>(views.indexOf(place.view.toLower())); tab >= 0) {
        m_tabs->setTabVisible(tab, true);
        m_tabs->setCurrentIndex(tab);
    } else if (!place.view.isEmpty() && place.view != "compare") {
        fail(tr("There is no view \"%1\". This source has: %2.").arg(place.view, views.join(", ")));
    }
}

void Page::askForPart()
{
    const auto all = std::make_shared<std::vector<std::pair<QString, std::string>>>(parts());
    QStringList titles;
    for (const auto& [title, name] : *all)
        titles << title;
    askWhereToGo(this, titles, [this, all](int chosen) { select((*all)[chosen].second); });
}

void Page::showNextTab(int step)
{
    int tab = m_tabs->currentIndex();
    do
        tab = (tab + step + m_tabs->count()) % m_tabs->count();
    while (!m_tabs->isTabVisible(tab));
    m_tabs->setCurrentIndex(tab);
}

void Page::addTab(QWidget* pane, const QString& title, Docks docks)
{
    pane->setObjectName(title.toLower());
    m_docks[pane] = docks;
    m_tabs->addTab(pane, title);
}

void Page::showComparison(QWidget* pane)
{
    delete m_comparison;
    addTab(m_comparison = pane, tr("Compare"), onlyDistribution);
    showTab(pane);
}

void Page::plotPair(const QString& name, const std::vector<DistributionSource>& sides)
{
    if (m_tabs->currentWidget() != m_comparison)
        return;
    m_isPlottingPair = true;
    m_distribution->showSources(name, sides);
}

void Page::showTroubles(Troubles troubles, const QString& state)
{
    const bool isGrave = !troubles.problems.empty() || hasErrors(troubles.findings);
    const int tab = m_tabs->indexOf(m_problems);
    m_tabs->setTabText(tab,
                       troubles.count() == 0 ? tr("Problems") : tr("Problems (%1)").arg(qs(grouped(troubles.count()))));
    m_tabs->setTabIcon(tab, troubles.count() == 0 ? QIcon()
                            : isGrave             ? themedIcon("error", Tone::Bad)
                                                  : themedIcon("warning", Tone::Warning));
    m_problems->setTroubles(std::move(troubles), state);
}

void Page::showDetails(Json json)
{
    m_details->showNodes(jsonTree(std::make_shared<const Json>(std::move(json))));
}

ExportRequest Page::baseRequest() const
{
    return {.paths = m_source.paths, .split = m_source.needsSplit ? m_source.split : "", .as = m_as};
}

std::string Page::exportStem(const std::string& suffix) const
{
    const std::string name = m_source.name.substr(0, m_source.name.find('.', 1));
    return SafeNames(SafeNames::Slashes::Replace).take(name) + "-" + suffix;
}

} // namespace tensorscope
