#pragma once

#include "app/window/history.h"
#include "app/window/status_bar.h"
#include "app/window/workspace.h"
#include "views/common/banner.h"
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
    MainWindow();
    ~MainWindow() override;

    void open(const QStringList& paths, const Place& place = {}) { m_workspace->open(paths, place); }
    void openSamples(const Place& place = {});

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
    void showCurrentPage();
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
    std::unique_ptr<Workspace> m_workspace = std::make_unique<Workspace>(m_sources->tree(), m_activity);
    History m_history{[this](Page* page) { m_workspace->showPage(page); }};
    Banner* m_banner = new Banner;
    WelcomePane* m_welcome = new WelcomePane;
    QStackedWidget* m_pages = new QStackedWidget;
    QStackedWidget* m_inspectors = new QStackedWidget;
    QStackedWidget* m_distributions = new QStackedWidget;
    StatusBar* m_status = new StatusBar(m_activity);
    QToolBar* m_tools = addToolBar(tr("Tools"));
    Dock m_sourcesDock;
    Dock m_inspectorDock;
    Dock m_distributionDock;
    QList<QAction*> m_pageActions;
    QAction* m_follow = nullptr;
    QByteArray m_defaultLayout;
};

} // namespace tensorscope
