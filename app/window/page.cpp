#include "app/window/page.h"

#include "model/loader/qt_text.h"
#include "views/common/view_bar.h"
#include "views/dialogs/go_to_dialog.h"

#include <QCoreApplication>
#include <QLineEdit>
#include <QScopedValueRollback>

namespace tensorscope {

Page::Page(std::unique_ptr<Session> session, const QString& filterExample)
    : m_session(std::move(session)), m_filterBar(new FilterBar(filterExample))
{
    ViewState& state = m_session->state();
    m_tabs->setDocumentMode(true);
    m_tabs->setUsesScrollButtons(false); // Problems must never be out of sight.
    m_tabs->setElideMode(Qt::ElideRight);
    m_tabs->setAccessibleName(tr("Views"));
    stack(this, {m_filterBar, new ViewBar(state), Stretched{m_tabs}});
    for (const PaneKind& kind : paneKinds()) {
        if (Pane* pane = kind.create(*m_session))
            addPane(kind, pane);
    }
    m_filterBar->setText(view().where);

    connect(m_filterBar, &FilterBar::applied, this, [this](const std::string& filter) {
        if (filter != filterOf(view()) || view().place.checkedFilter)
            m_session->edit([&](View& edited) { applyFilter(filter, edited); });
    });
    state.watch({ViewPart::Selection}, this, [this] { showFilter(); });
    // Once the view has gone back, or that would clear what is shown here.
    connect(m_session.get(), &Session::refused, this, [this](const View& attempt, const QString& reason) {
        QMetaObject::invokeMethod(this, [=, this] { tellRefusal(attempt, reason); }, Qt::QueuedConnection);
    });
    connect(m_tabs, &QTabWidget::currentChanged, this, &Page::noteTab);
    state.watch(&Place::tab, this, [this] { showTabOfView(); });
    showTabOfView();
}

Page::~Page()
{
    // They all refer to the session.
    blockSignals(true);
    m_tabs->disconnect(this);
    delete m_inspector;
    delete m_distribution;
    while (QWidget* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

Docks Page::docks() const
{
    return m_kinds[m_tabs->currentIndex()]->docks;
}

std::string Page::command() const
{
    return static_cast<const Pane*>(m_tabs->currentWidget())->command();
}

void Page::compareWith(const View& address)
{
    m_session->edit([comparison = comparisonWith(address)](View& edited) {
        edited.comparison = comparison;
        edited.place.tab = "compare";
    });
}

void Page::askForPart()
{
    const auto all = std::make_shared<std::vector<std::pair<QString, std::string>>>(parts());
    QStringList titles;
    for (const auto& [title, name] : *all)
        titles << title;
    askWhereToGo(this, titles, [this, all](int chosen) { m_session->select((*all)[chosen].second); });
}

void Page::focusGoToRecord()
{
    if (auto* field = findChild<QLineEdit*>("goToRecord")) {
        m_session->edit([](View& edited) { edited.place.tab = "table"; });
        field->setFocus();
    }
}

void Page::showNextTab(int step)
{
    int tab = m_tabs->currentIndex();
    do
        tab = (tab + step + m_tabs->count()) % m_tabs->count();
    while (!m_tabs->isTabVisible(tab));
    m_tabs->setCurrentIndex(tab);
}

void Page::setDockWidgets(QWidget* inspector, SelectionDistribution* distribution)
{
    m_inspector = inspector;
    m_distribution = distribution;
}

void Page::addPane(const PaneKind& kind, Pane* pane)
{
    m_kinds.push_back(&kind);
    const int tab = m_tabs->addTab(pane, {});
    refreshTab(tab);
    connect(pane, &Pane::tabChanged, this, [this, tab] { refreshTab(tab); });
    connect(pane, &Pane::exportRequested, this, &Page::exportSelection);
    connect(pane, &Pane::partRequested, this, &Page::askForPart);
    connect(pane, &Pane::viewRequested, this, &Page::viewRequested);
    connect(pane, &Pane::pairChosen, this,
            [this, pane](const QString& name, const std::vector<DistributionSource>& sides) {
                if (pane == m_tabs->currentWidget()) {
                    m_pairOwner = pane;
                    m_distribution->showPair(name, sides);
                }
            });
}

void Page::refreshTab(int tab)
{
    const auto* pane = static_cast<const Pane*>(m_tabs->widget(tab));
    const QString title = QCoreApplication::translate("Pane", m_kinds[tab]->title);
    const QString text = pane->remark().isEmpty() ? title : tr("%1 (%2)").arg(title, pane->remark());
    const bool isVisible = pane->isUseful() || m_kinds[tab]->id == view().place.tab;
    const QScopedValueRollback arranging(m_isArrangingTabs, true);
    if (text != m_tabs->tabText(tab) || !pane->icon().isNull()) {
        m_tabs->setTabText(tab, text);
        m_tabs->setTabIcon(tab, pane->icon());
    }
    if (isVisible != m_tabs->isTabVisible(tab))
        m_tabs->setTabVisible(tab, isVisible);
}

void Page::showTabOfView()
{
    const std::string id = view().place.tab;
    const auto found = std::ranges::find(m_kinds, id, &PaneKind::id);
    const int shownTab = found == m_kinds.end() ? 0 : static_cast<int>(found - m_kinds.begin());
    {
        const QScopedValueRollback arranging(m_isArrangingTabs, true);
        m_tabs->setTabVisible(shownTab, true);
        m_tabs->setCurrentIndex(shownTab);
        for (int tab = 0; tab < m_tabs->count(); ++tab)
            refreshTab(tab);
    }
    Q_EMIT tabShown();
    if (found != m_kinds.end() || id.empty())
        return;
    const auto titled =
        std::ranges::find(m_kinds, qs(id), [](const PaneKind* kind) { return QString(kind->title).toLower(); });
    if (titled != m_kinds.end())
        return m_session->edit([own = (*titled)->id](View& edited) { edited.place.tab = own; });
    std::vector<std::string_view> ids;
    std::ranges::transform(m_kinds, std::back_inserter(ids), &PaneKind::id);
    const std::string description =
        fmt::format("the tab (There is no view \"{}\". This source has: {}.)", id, fmt::join(ids, ", "));
    m_session->edit([](View& edited) { edited.place.tab.clear(); });
    m_session->tellDropped(description);
}

void Page::noteTab()
{
    if (m_pairOwner && m_pairOwner != m_tabs->currentWidget())
        m_distribution->endPair();
    if (!m_isArrangingTabs)
        m_session->edit([id = m_kinds[m_tabs->currentIndex()]->id](View& edited) { edited.place.tab = id; });
}

void Page::tellRefusal(const View& attempt, const QString& reason)
{
    if (attempt.where != view().where)
        m_filterBar->showRefused(attempt.where, reason);
    else
        Q_EMIT m_session->activity().failed(reason);
}

} // namespace tensorscope
