#pragma once

#include "app/window/history.h"
#include "app/window/status_bar.h"
#include "app/window/workspace.h"
#include "views/common/banner.h"
#include "views/common/tree_view.h"
#include "views/welcome_pane.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMainWindow>
#include <QStackedWidget>
#include <QToolBar>

namespace tensorscope {

/// Holds the docks and connects them to the workspace. What the menus offer is in menus.cpp.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Without a folder for them, it neither remembers nor recalls views.
    explicit MainWindow(const std::optional<Path>& memoryFolder);
    ~MainWindow() override;

    void open(const OpenRequest& request) { m_workspace->open(request); }
    /// The paths of `request` are not used.
    void openSamples(OpenRequest request = {});
    void resume() { m_workspace->resume(); }

    Activity& activity() { return m_activity; }
    Page* currentPage() const { return m_workspace->currentPage(); }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    struct Dock {
        QDockWidget* widget = nullptr;
        QAction* isWanted = nullptr;
    };

    Dock addDock(const QString& title, Qt::DockWidgetArea area, QWidget* content);
    void connectWorkspace();
    void addPage(Page* page);
    void followCurrent();
    void showCurrentPage();
    void showCurrentNode();
    void saveView(const Page& page);
    void saveReport(const Page& page);
    void copyCommand(const Page& page);
    void arrangeDocks();
    void offerReload(const QString& what);
    void askToOpen(QFileDialog::FileMode mode);

    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addGoMenu();
    void addDataMenu();
    void addHelpMenu();
    QAction* addPageAction(QMenu* menu, const QString& title, const QKeySequence& shortcut,
                           const std::function<void(Page&)>& act);
    void fillCompareMenu(QMenu* menu);
    void fillSourceMenu(QMenu* menu, const QModelIndex& index);

    Activity m_activity;
    TreeView* m_sources = new TreeView(tr("Sources"));
    std::unique_ptr<Workspace> m_workspace;
    History m_history{[this](const View& view) { return m_workspace->sources().find(view) != nullptr; }};
    Banner* m_banner = new Banner;
    WelcomePane* m_welcome = new WelcomePane;
    QLabel* m_noPage = paragraph();
    QTimer m_patience; ///< A page that opens within its time follows the last one without a blank between.
    const SourceEntry* m_announced = nullptr; ///< Whom the banner is about.
    QStackedWidget* m_pages = new QStackedWidget;
    QStackedWidget* m_inspectors = new QStackedWidget;
    QStackedWidget* m_distributions = new QStackedWidget;
    StatusBar* m_status = new StatusBar(m_activity);
    QToolBar* m_tools = addToolBar(tr("Tools"));
    Dock m_sourcesDock;
    Dock m_inspectorDock;
    Dock m_distributionDock;
    bool m_isShowingNode = false;
    bool m_unfoldsCurrent = false;
    QList<QAction*> m_pageActions;
    QAction* m_reload = nullptr;
    QTimer m_retry;
    QAction* m_follow = nullptr;
    QByteArray m_defaultLayout;
};

} // namespace tensorscope
