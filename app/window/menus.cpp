#include "app/window/main_window.h"

#include "app/window/preferences.h"
#include "model/items/tensor_tree.h"
#include "model/loader/error_text.h"
#include "model/view/view_file.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/help_dialogs.h"

#include "model/export/report/report.h"
#include "model/io/process.h"
#include <QAction>
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>

namespace tensorscope {
namespace {

/// A menu whose entries are made each time it opens.
QMenu* liveMenu(QMenu* menu, const std::function<void(QMenu*)>& fill)
{
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        fill(menu);
    });
    return menu;
}

QAction* withIcon(QAction* action, const QString& icon)
{
    action->setIcon(themedIcon(icon));
    return action;
}

} // namespace

QAction* MainWindow::addPageAction(QMenu* menu, const QString& title, const QKeySequence& shortcut,
                                   const std::function<void(Page&)>& act)
{
    m_pageActions << menu->addAction(title, shortcut, this, [this, act] {
        if (Page* page = currentPage())
            act(*page);
    });
    return m_pageActions.back();
}

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_tools->addAction(withIcon(menu->addAction(tr("&Open Files…"), QKeySequence::Open, this,
                                                [this] { askToOpen(QFileDialog::ExistingFiles); }),
                                "file"));
    m_tools->addAction(withIcon(
        menu->addAction(tr("Open &Folder…"), tr("Ctrl+Shift+O"), this, [this] { askToOpen(QFileDialog::Directory); }),
        "folder"));
    liveMenu(menu->addMenu(tr("Open &Recent")), [this](QMenu* recent) {
        for (const std::vector<Path>& paths : preferences::recent())
            recent->addAction(menuText(shownPaths(paths, 160)), this, [this, paths] { open({paths}); });
        recent->addSeparator();
        recent->addAction(tr("Clear"), this, &preferences::clearRecent)->setEnabled(!preferences::recent().empty());
    });
    menu->addAction(tr("Open &Samples"), this, [this] { openSamples(); });
    menu->addSeparator();
    m_reload =
        withIcon(menu->addAction(tr("Re&load"), QKeySequence::Refresh, this, [this] { m_workspace->reloadCurrent(); }),
                 "reload");
    m_follow = menu->addAction(tr("Follo&w Changes"), this, [this] {
        if (m_follow->isChecked()) {
            m_banner->hide();
            m_workspace->followChanges();
        }
    });
    m_follow->setCheckable(true);
    m_tools->addSeparator();
    m_tools->addAction(withIcon(
        addPageAction(menu, tr("&Export…"), tr("Ctrl+E"), [](Page& page) { page.exportSelection(false); }), "export"));
    addPageAction(menu, tr("Save &View…"), QKeySequence::Save, [this](const Page& page) { saveView(page); });
    addPageAction(menu, tr("Save Re&port…"), {}, [this](const Page& page) { saveReport(page); });
    menu->addSeparator();
    menu->addAction(tr("&Close"), tr("Ctrl+W"), this, [this] { m_workspace->close(); });
    menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    const auto onFocused = [](const char* slot) {
        return [slot] {
            QWidget* widget = QApplication::focusWidget();
            if (widget && widget->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0)
                QMetaObject::invokeMethod(widget, slot);
        };
    };
    const auto onMarks = [](void (MarksResult::*act)()) {
        return [act](Page& page) {
            if (auto* records = qobject_cast<RecordSession*>(&page.session()))
                (records->marks().*act)();
        };
    };
    addPageAction(menu, tr("&Undo Marking"), QKeySequence::Undo, onMarks(&MarksResult::undo));
    addPageAction(menu, tr("&Redo Marking"), tr("Ctrl+Shift+Z"), onMarks(&MarksResult::redo));
    menu->addSeparator();
    menu->addAction(tr("&Copy"), QKeySequence::Copy, this, onFocused("copy"));
    addPageAction(menu, tr("Copy Co&mmand"), tr("Ctrl+Shift+C"), [this](const Page& page) { copyCommand(page); });
    menu->addAction(tr("Select &All"), QKeySequence::SelectAll, this, onFocused("selectAll"));
    menu->addSeparator();
    withIcon(addPageAction(menu, tr("&Filter"), QKeySequence::Find, &Page::focusFilter), "filter");
    menu->addAction(tr("Cancel &Work"), tr("Ctrl+."), &m_activity, &Activity::stopTitledJobs);
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    addPageAction(menu, tr("&Next Tab"), tr("Ctrl+PgDown"), [](Page& page) { page.showNextTab(1); });
    addPageAction(menu, tr("&Previous Tab"), tr("Ctrl+PgUp"), [](Page& page) { page.showNextTab(-1); });
    addPageAction(menu, tr("Show as &Stored"), {}, [](Page& page) {
        page.session().edit([](View& view) {
            const Place place{.run = view.place.run};
            view = partOf(view, {ViewPart::Address, ViewPart::Marks});
            view.place = place;
        });
    });
    menu->addSeparator();
    for (int key = Qt::Key_1; const Dock& dock : {m_sourcesDock, m_inspectorDock, m_distributionDock}) {
        dock.isWanted->setShortcut(QKeyCombination(Qt::ControlModifier, static_cast<Qt::Key>(key++)));
        menu->addAction(dock.isWanted);
    }
    menu->addAction(tr("&Reset Layout"), this, [this] {
        restoreState(m_defaultLayout);
        for (const Dock& dock : {m_sourcesDock, m_inspectorDock, m_distributionDock})
            dock.isWanted->setChecked(true);
        arrangeDocks();
    });
    menu->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const auto& [theme, title] : {std::pair(Theme::System, tr("&System Colours")),
                                       std::pair(Theme::Light, tr("&Light")), std::pair(Theme::Dark, tr("&Dark"))}) {
        QAction* action = themes->addAction(menu->addAction(title, this, [chosen = theme] {
            preferences::setTheme(chosen);
            applyTheme(chosen);
        }));
        action->setCheckable(true);
        action->setChecked(theme == preferences::theme());
    }
}

void MainWindow::addGoMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Go"));
    QAction* first = m_tools->actions().front();
    for (const int step : {-1, 1}) {
        QAction* action = menu->addAction(step < 0 ? tr("&Back") : tr("&Forward"),
                                          step < 0 ? QKeySequence::Back : QKeySequence::Forward, this,
                                          [this, step] { m_history.go(step); });
        action->setPriority(QAction::LowPriority); // Its icon is enough.
        action->setEnabled(false);
        m_tools->insertAction(first, withIcon(action, step < 0 ? "back" : "forward"));
        connect(&m_history, &History::changed, action,
                [this, action, step] { action->setEnabled(m_history.canGo(step)); });
    }
    m_tools->insertSeparator(first);
    menu->addSeparator();
    withIcon(addPageAction(menu, tr("To &Column or Tensor…"), tr("Ctrl+P"), &Page::askForPart), "search");
    addPageAction(menu, tr("To &Record"), tr("Ctrl+G"), &Page::focusGoToRecord);
}

void MainWindow::addDataMenu()
{
    QMenu* dataMenu = liveMenu(menuBar()->addMenu(tr("&Data")), [this](QMenu* menu) {
        Page& page = *currentPage();
        fillCompareMenu(menu->addMenu(themedIcon("compare"), tr("&Compare With")));
        page.addMenuEntries(menu, {});
        if (const auto [title, name] = page.selectedPart(); !name.empty()) {
            menu->addSeparator();
            page.addMenuEntries(menu->addMenu(menuText(title)), name);
        }
    });
    QMenu* compare = liveMenu(new QMenu(tr("Compare With"), this), [this](QMenu* menu) { fillCompareMenu(menu); });
    m_tools->addAction(withIcon(compare->menuAction(), "compare"));
    qobject_cast<QToolButton*>(m_tools->widgetForAction(compare->menuAction()))
        ->setPopupMode(QToolButton::InstantPopup);
    m_pageActions << dataMenu->menuAction() << compare->menuAction();
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Keyboard Shortcuts"), QKeySequence::HelpContents, this,
                    [this] { showShortcuts(this, *menuBar()); });
    menu->addAction(tr("&About Tensorscope"), this, [this] { showAbout(this); });
}

void MainWindow::fillCompareMenu(QMenu* menu)
{
    constexpr qsizetype mostListed = 30; // The tree's own menu reaches the rest.
    Page* page = currentPage();
    if (qobject_cast<RecordSession*>(&page->session()) && !page->view().where.empty()) {
        menu->addAction(tr("The Hits with the Rest"), page, [page] {
            page->session().edit([](View& view) {
                view.comparison = {.paths = view.paths, .pick = view.pick, .split = view.split, .isOfRest = true};
                view.place.tab = "compare";
            });
        });
    }
    for (const auto& [title, address] : m_workspace->sources().comparableWith(*m_workspace->current())) {
        if (menu->actions().size() < mostListed)
            menu->addAction(menuText(title), page, [page, other = address] { page->compareWith(other); });
    }
    menu->addSeparator();
    for (const auto mode : {QFileDialog::ExistingFiles, QFileDialog::Directory}) {
        menu->addAction(
            mode == QFileDialog::Directory ? tr("Another Folder…") : tr("Other Files…"), this, [this, mode] {
                askForPaths(this, tr("Compare With"), mode,
                            [this](const std::vector<Path>& paths) { m_workspace->compareWithPaths(paths); });
            });
    }
}

void MainWindow::fillSourceMenu(QMenu* menu, const QModelIndex& index)
{
    Page* page = currentPage();
    const SourceEntry* entry = m_workspace->sources().entryAt(index);
    const bool isCurrent = page && entry == m_workspace->current();
    if (const std::string part = m_workspace->sources().partAt(index).name; !part.empty() && isCurrent)
        return page->addMenuEntries(menu, part);
    if (isCurrent) {
        menu->addAction(tr("Export…"), page, [page] { page->exportSelection(false); });
        menu->addAction(tr("Save View…"), page, [this, page] { saveView(*page); });
        fillCompareMenu(menu->addMenu(tr("Compare With")));
        page->addMenuEntries(menu, {});
    } else if (page && entry && entry->opens()) {
        menu->addAction(tr("Compare %1 With This").arg(menuText(shown(page->session().source().name, 60))), page,
                        [page, other = View::of(entry->source)] { page->compareWith(other); });
    }
    menu->addSeparator();
    menu->addAction(tr("Close"), this, [this, held = QPersistentModelIndex(index)] { m_workspace->close(held); });
}

void MainWindow::saveView(const Page& page)
{
    // Beside the data, so that the two can be moved together.
    const View& view = page.view();
    const Path folder = folderOf((view.place.run.empty() ? view.paths : view.place.run).front());
    const Path suggestion = folder / (suggestedStem(page.session().source()) + std::string(viewSuffix));
    askForTarget(this, qs(suggestion.native()), {tr("Tensorscope view (*.tsview)")}, [this, view](const Path& chosen) {
        if (!isViewFile(chosen)) {
            Q_EMIT m_activity.failed(tr("The view has not been saved: its name must end in .tsview."));
            return;
        }
        saveInBackground(m_activity, chosen, [view, chosen](const Progress&) { return viewTextFor(view, chosen); });
    });
}

void MainWindow::saveReport(const Page& page)
{
    View view = page.view();
    if (view.place.tab != "compare")
        view.comparison = {};
    const Path suggestion = withHomeExpanded("~") / (suggestedStem(page.session().source()) + "-report.html");
    askForTarget(this, qs(suggestion.native()), {tr("Web page (*.html)")},
                 [this, view, data = page.session().data()](const Path& chosen) {
                     saveInBackground(m_activity, chosen, [=](Progress& progress) {
                         return reportOfView(data, view, chosen, progress).html;
                     });
                 });
}

void MainWindow::copyCommand(const Page& page)
try {
    const QString command = qs(page.command());
    QGuiApplication::clipboard()->setText(command);
    Q_EMIT m_activity.succeeded(tr("Copied: %1").arg(command.left(300)));
} catch (const Error& error) {
    Q_EMIT m_activity.failed(errorText(error));
}

} // namespace tensorscope
