#include "app/window/main_window.h"

#include "app/window/preferences.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"

#include <QAction>
#include <QApplication>
#include <QSettings>

namespace tensorscope {

MainWindow::MainWindow(const std::optional<Path>& memoryFolder)
    : m_workspace(std::make_unique<Workspace>(m_sources->tree(), m_activity, memoryFolder))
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
    m_pages->addWidget(m_noPage);
    m_noPage->setAccessibleName(tr("No page"));
    m_noPage->setAlignment(Qt::AlignCenter);
    m_patience.setSingleShot(true);
    m_patience.setInterval(150);
    connect(&m_patience, &QTimer::timeout, this, &MainWindow::showCurrentPage);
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
        const SourceEntry* current = m_workspace->current();
        if (current && !current->change.isEmpty())
            m_banner->tell(message, Tone::Bad, {{tr("Reload"), [this] { m_workspace->reloadCurrent(); }}});
        else
            m_banner->tell(message, Tone::Bad);
    });
    connect(workspace, &Workspace::warned, this,
            [this](const QString& message) { m_banner->tell(message, Tone::Warning); });
    connect(workspace, &Workspace::failedToOpen, this, [this, workspace](const QString& message, bool mayBeMessage) {
        showCurrentPage();
        Q_EMIT m_activity.failed(message);
        const auto decode = [this, workspace] {
            askForMessageType(this, m_activity, {}, [workspace](const DecodeAs& as) { workspace->retryAs(as); });
        };
        if (mayBeMessage)
            m_banner->tell(message, Tone::Bad, {{tr("Decode As…"), decode}});
    });
    // What is being followed may be half written.
    m_retry.setSingleShot(true);
    m_retry.setInterval(2000);
    connect(workspace, &Workspace::failedToOpen, &m_retry, qOverload<>(&QTimer::start));
    connect(workspace, &Workspace::failedToReload, &m_retry, qOverload<>(&QTimer::start));
    connect(workspace, &Workspace::pageAdded, &m_retry, &QTimer::stop);
    connect(&m_retry, &QTimer::timeout, this, [this] {
        if (m_follow->isChecked())
            offerReload(tr("The files are changing."));
    });
    connect(workspace, &Workspace::changedOnDisk, this, &MainWindow::offerReload);
    connect(workspace, &Workspace::currentChanged, this, &MainWindow::followCurrent);
    connect(workspace, &Workspace::opened, this, &preferences::addRecent);
    connect(workspace, &Workspace::groupAdded, m_sources, &QTreeView::expand);
    connect(workspace, &Workspace::pageAdded, this, &MainWindow::addPage);
    connect(&m_history, &History::viewRequested, workspace,
            [workspace](const View& view) { workspace->showView(view); });
    connect(m_sources, &TreeView::chosen, this, [this](const QModelIndex& index) {
        if (!m_isShowingNode)
            m_workspace->activate(index);
    });
    connect(m_sources, &TreeView::menuRequested, this, &MainWindow::fillSourceMenu);
    connect(m_welcome, &WelcomePane::filesRequested, this, [this] { askToOpen(QFileDialog::ExistingFiles); });
    connect(m_welcome, &WelcomePane::folderRequested, this, [this] { askToOpen(QFileDialog::Directory); });
    connect(m_welcome, &WelcomePane::samplesRequested, this, [this] { openSamples(); });
    connect(m_welcome, &WelcomePane::pathsRequested, this, [this](const std::vector<Path>& paths) { open({paths}); });
}

void MainWindow::addPage(Page* page)
{
    m_pages->addWidget(page);
    m_inspectors->addWidget(page->inspector());
    m_distributions->addWidget(page->distribution());
    connect(page, &Page::tabShown, this, &MainWindow::arrangeDocks);
    connect(&page->session(), &Session::refused, &m_history, &History::forget);
    connect(&page->session().state(), &ViewState::changed, page, [this, page] {
        if (page == currentPage())
            m_history.note(page->view());
    });
}

void MainWindow::openSamples(OpenRequest request)
{
    request.paths = {preferences::samplesFolder() / "shapes"};
    m_workspace->open(request);
    m_workspace->open({{preferences::samplesFolder() / "run"}}, false);
}

void MainWindow::followCurrent()
{
    const Page* page = currentPage();
    if (m_workspace->current() != m_announced)
        m_banner->hide();
    m_announced = m_workspace->current();
    for (QAction* action : std::as_const(m_pageActions))
        action->setEnabled(page != nullptr);
    for (QAction* action : {m_reload, m_follow})
        action->setEnabled(m_workspace->current() != nullptr);
    if (page)
        m_history.note(page->view());
    showCurrentNode();
    if (!page && m_workspace->isOpening() && qobject_cast<Page*>(m_pages->currentWidget()))
        m_patience.start();
    else
        showCurrentPage();
}

void MainWindow::showCurrentPage()
{
    m_patience.stop();
    const SourceEntry* current = m_workspace->current();
    Page* page = currentPage();
    const QString name = current ? shown(current->source.name, 100) : QString();
    if (page) {
        m_pages->setCurrentWidget(page);
        m_inspectors->setCurrentWidget(page->inspector());
        m_distributions->setCurrentWidget(page->distribution());
    } else if (current) {
        m_noPage->setText(m_workspace->isOpening() ? tr("Opening %1…").arg(name)
                                                   : tr("%1 has not been opened.").arg(name));
        m_pages->setCurrentWidget(m_noPage);
    } else {
        m_welcome->setRecent(preferences::recent());
        m_pages->setCurrentWidget(m_welcome);
    }
    setWindowTitle(QString(name).replace("[*]", "[*][*]"));
    m_status->setPage(page);
    arrangeDocks();
}

/// A group that holds the source, or a part of it, may stay highlighted.
void MainWindow::showCurrentNode()
{
    const SourceEntry* current = m_workspace->current();
    if (!current)
        return;
    const SourceEntry* highlighted = m_workspace->sources().entryAt(m_sources->currentIndex());
    const bool isClicked = highlighted && m_sources->hasFocus() && current->isWithin(*highlighted);
    if (highlighted != current && !isClicked) {
        const QScopedValueRollback showing(m_isShowingNode, true);
        m_sources->setCurrentIndex(m_workspace->sources().indexOf(*current));
        m_unfoldsCurrent = true;
    }
    if (m_unfoldsCurrent && current->page) {
        m_sources->expand(m_workspace->sources().indexOf(*current));
        m_unfoldsCurrent = false;
    }
}

void MainWindow::arrangeDocks()
{
    const auto* page = qobject_cast<const Page*>(m_pages->currentWidget());
    const Docks docks = page ? page->docks() : noDocks;
    m_sourcesDock.widget->setVisible(m_sourcesDock.isWanted->isChecked() && m_sources->tree().rowCount() > 0);
    m_inspectorDock.widget->setVisible(m_inspectorDock.isWanted->isChecked() && docks.inspector);
    m_distributionDock.widget->setVisible(m_distributionDock.isWanted->isChecked() && docks.distribution);
}

void MainWindow::offerReload(const QString& what)
{
    // Reloading would take a dialog or a menu away, and with it any export that is under way.
    if (m_follow->isChecked() && (QApplication::activeModalWidget() || QApplication::activePopupWidget()))
        return QTimer::singleShot(500, this, [this, what] { offerReload(what); });
    if (m_follow->isChecked())
        return m_workspace->followChanges();
    m_banner->tell(
        tr("%1 What you see is from before that.").arg(what), Tone::Warning,
        {{tr("Reload"), [this] { m_workspace->reloadCurrent(); }}, {tr("Follow"), [this] { m_follow->trigger(); }}});
}

void MainWindow::askToOpen(QFileDialog::FileMode mode)
{
    askForPaths(this, tr("Open"), mode, [this](const std::vector<Path>& paths) { open({paths}); });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    std::vector<Path> paths;
    for (const QUrl& url : event->mimeData()->urls())
        paths.push_back(preferences::pathOf(url));
    if (!paths.empty())
        open({paths});
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    QSettings().setValue("window/geometry", saveGeometry());
    QSettings().setValue("window/layout", saveState());
}

} // namespace tensorscope
