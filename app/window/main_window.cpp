#include "app/window/main_window.h"

#include "app/window/preferences.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"

#include <QAction>
#include <QApplication>
#include <QSettings>

namespace tensorscope {

MainWindow::MainWindow()
{
    if (preferences::theme() != Theme::System)
        applyTheme(preferences::theme());
    setWindowIcon(QIcon(":/icons/tensorscope.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setStatusBar(m_status);
    setCentralWidget(new QWidget);
    stack(centralWidget(), {m_banner, Stretched{m_pages}});
    m_pages->addWidget(m_welcome);
    m_sources->header()->setStretchLastSection(false);
    m_sources->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_sources->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_sources->setTextElideMode(Qt::ElideMiddle);

    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    m_sourcesDock = addDock(tr("Sources"), Qt::LeftDockWidgetArea, m_sources);
    m_inspectorDock = addDock(tr("Inspector"), Qt::RightDockWidgetArea, m_inspectors);
    m_distributionDock = addDock(tr("Distribution"), Qt::BottomDockWidgetArea, m_distributions);
    m_tools->setObjectName("tools");
    m_tools->setMovable(false);
    m_tools->setIconSize({18, 18});
    m_tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addGoMenu();
    addDataMenu();
    addHelpMenu();
    connectWorkspace();

    resize(1280, 720);
    resizeDocks({m_sourcesDock.widget, m_inspectorDock.widget}, {230, 310}, Qt::Horizontal);
    resizeDocks({m_distributionDock.widget}, {180}, Qt::Vertical);
    m_defaultLayout = saveState();
    restoreGeometry(QSettings().value("window/geometry").toByteArray());
    restoreState(QSettings().value("window/layout").toByteArray());
    showCurrentPage();
}

MainWindow::~MainWindow()
{
    // Pages and panes have jobs, which must go before the activity that lists them.
    m_workspace.reset();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete m_status;
}

MainWindow::Dock MainWindow::addDock(const QString& title, Qt::DockWidgetArea area, QWidget* content)
{
    const Dock dock{new QDockWidget(title), new QAction(title, this)};
    const QString key = "window/shows" + title;
    dock.widget->setObjectName(title.toLower());
    dock.widget->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetFloatable);
    dock.widget->setWidget(content);
    addDockWidget(area, dock.widget);
    dock.isWanted->setCheckable(true);
    dock.isWanted->setChecked(QSettings().value(key, true).toBool());
    connect(dock.isWanted, &QAction::toggled, this, [this, key](bool isWanted) {
        QSettings().setValue(key, isWanted);
        arrangeDocks();
    });
    return dock;
}

void MainWindow::connectWorkspace()
{
    Workspace* workspace = m_workspace.get();
    connect(&m_activity, &Activity::failed, this, [this](const QString& message) {
        const Banner::Choice reload(tr("Reload"), [this] { m_workspace->reloadCurrent(); });
        m_banner->tell(message, Tone::Bad,
                       m_workspace->isCurrentStale() ? std::vector{reload} : std::vector<Banner::Choice>());
    });
    connect(workspace, &Workspace::failedToOpen, this, [this, workspace](const QString& message, bool mayBeMessage) {
        Q_EMIT m_activity.failed(message);
        const auto decode = [this, workspace] {
            askForMessageType(this, m_activity, {}, [workspace](const DecodeAs& as) { workspace->reopenAs(as); });
        };
        if (mayBeMessage)
            m_banner->tell(message, Tone::Bad, {{tr("Decode As…"), decode}});
        arrangeDocks();
    });
    connect(workspace, &Workspace::changedOnDisk, this, &MainWindow::offerReload);
    connect(workspace, &Workspace::currentChanged, this, &MainWindow::showCurrentPage);
    connect(workspace, &Workspace::opened, this, &preferences::addRecent);
    connect(workspace, &Workspace::groupAdded, m_sources, &QTreeView::expand);
    connect(workspace, &Workspace::nodeShown, this, [this](const QModelIndex& index) {
        QModelIndex current = m_sources->currentIndex().siblingAtColumn(0);
        while (current.isValid() && current != index)
            current = current.parent();
        if (!current.isValid()) {
            m_sources->setCurrentIndex(index);
            m_sources->expand(index);
        }
    });
    connect(workspace, &Workspace::pageAdded, this, [this](Page* page) {
        m_pages->addWidget(page);
        m_inspectors->addWidget(page->inspector());
        m_distributions->addWidget(page->distribution());
        connect(page, &Page::moved, this, [this, page] {
            m_history.note(page);
            arrangeDocks();
        });
    });
    connect(m_sources, &TreeView::chosen, workspace, &Workspace::activate);
    connect(m_sources, &TreeView::menuRequested, this, &MainWindow::fillSourceMenu);
    connect(m_welcome, &WelcomePane::filesRequested, this, [this] { askToOpen(QFileDialog::ExistingFiles); });
    connect(m_welcome, &WelcomePane::folderRequested, this, [this] { askToOpen(QFileDialog::Directory); });
    connect(m_welcome, &WelcomePane::samplesRequested, this, [this] { openSamples(); });
    connect(m_welcome, &WelcomePane::pathsRequested, this, [this](const QStringList& paths) { open(paths); });
}

void MainWindow::openSamples(const Place& place)
{
    m_workspace->open({preferences::samplesFolder() + "/shapes"}, place);
    m_workspace->open({preferences::samplesFolder() + "/run"}, {}, false);
}

void MainWindow::showCurrentPage()
{
    Page* page = currentPage();
    m_pages->setCurrentWidget(page ? static_cast<QWidget*>(page) : m_welcome);
    if (page) {
        m_inspectors->setCurrentWidget(page->inspector());
        m_distributions->setCurrentWidget(page->distribution());
    } else {
        m_welcome->setRecent(preferences::recent());
    }
    setWindowTitle(page ? shown(page->source().name, 100).replace("[*]", "[*][*]") : QString());
    for (QAction* action : std::as_const(m_pageActions))
        action->setEnabled(page != nullptr);
    m_banner->hide();
    m_status->setPage(page);
    m_history.note(page);
    arrangeDocks();
}

void MainWindow::arrangeDocks()
{
    const Page* page = currentPage();
    m_sourcesDock.widget->setVisible(m_sourcesDock.isWanted->isChecked() && m_sources->tree().rowCount() > 0);
    m_inspectorDock.widget->setVisible(m_inspectorDock.isWanted->isChecked() && page && page->wantsInspector());
    m_distributionDock.widget->setVisible(m_distributionDock.isWanted->isChecked() && page &&
                                          page->wantsDistribution());
}

void MainWindow::offerReload(const QString& what)
{
    // Reloading would take a dialog or a menu away, and with it any export that is under way.
    if (m_follow->isChecked() && (QApplication::activeModalWidget() || QApplication::activePopupWidget()))
        return QTimer::singleShot(500, this, [this, what] { offerReload(what); });
    if (m_follow->isChecked())
        return m_workspace->reloadCurrent(true);
    m_banner->tell(
        tr("%1 What you see is from before that.").arg(what), Tone::Warning,
        {{tr("Reload"), [this] { m_workspace->reloadCurrent(); }}, {tr("Follow"), [this] { m_follow->trigger(); }}});
}

void MainWindow::askToOpen(QFileDialog::FileMode mode)
{
    askForPaths(this, tr("Open"), mode, [this](const QStringList& paths) { open(paths); });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        paths << (url.isLocalFile() ? url.toLocalFile() : url.toString());
    if (!paths.isEmpty())
        open(paths);
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    QSettings().setValue("window/geometry", saveGeometry());
    QSettings().setValue("window/layout", saveState());
}

} // namespace tensorscope
