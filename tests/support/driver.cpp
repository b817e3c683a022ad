#include "tests/support/driver.h"

#include <QClipboard>
#include <QTest>
#include <ranges>

namespace tensorscope::test {
namespace {

/// The rows that a user can scroll to, at most some hundreds.
QModelIndexList rowsOf(const QAbstractItemView& view)
{
    const auto* tree = qobject_cast<const QTreeView*>(&view);
    QModelIndexList rows;
    for (QModelIndex row = view.model()->index(0, 0); row.isValid() && rows.size() < 300;
         row = tree ? tree->indexBelow(row) : row.siblingAtRow(row.row() + 1))
        rows << row;
    return rows;
}

void triggerAmong(QList<QAction*> actions, const QStringList& path)
{
    for (const QString& part : path) {
        const auto found =
            std::ranges::find_if(actions, [&](QAction* action) { return action->text().remove('&').contains(part); });
        if (found == actions.end())
            qFatal("No menu entry has \"%s\"", qPrintable(part));
        if (QMenu* menu = (*found)->menu()) {
            Q_EMIT menu->aboutToShow();
            actions = menu->actions();
        } else {
            (*found)->trigger();
        }
    }
}

QString rowText(const QModelIndex& row)
{
    QStringList cells;
    for (int column = 0; column < std::min(row.model()->columnCount(row.parent()), 50); ++column)
        cells << row.siblingAtColumn(column).data().toString();
    return cells.join('|');
}

} // namespace

Driver::Driver() : Driver(Restarted()) {}

Driver::Driver(const Restarted& restarted) : m_window(restarted.memory.empty() ? m_memory.path() : restarted.memory)
{
    m_window.show();
    m_window.activateWindow();
    settle();
}

Driver::Driver(const Path& path, const Start& start) : Driver()
{
    open(path, start);
}

void Driver::open(const Path& path, const Start& start)
{
    OpenRequest request{.paths = {path}, .tab = start.view, .selected = start.name};
    if (!start.filter.empty())
        request.options.add(*std::ranges::find(viewFields(), "where", &ViewField::key), start.filter);
    m_window.open(request);
    settle();
}

void Driver::settle()
{
    // Work leads to more work through paintings and short timers, so one quiet moment proves little.
    for (int quiet = 0; quiet < 15; quiet = m_window.activity().isIdle() ? quiet + 1 : 0)
        QTest::qWait(10);
}

QString Driver::text(const QString& name)
{
    QWidget* widget = &get(name);
    QStringList lines;
    if (const auto* view = qobject_cast<QAbstractItemView*>(widget)) {
        std::ranges::for_each(rowsOf(*view), rowText); // Asking for cells is what loads them.
        settle();
        std::ranges::transform(rowsOf(*view), std::back_inserter(lines), rowText);
    } else if (const auto* plot = qobject_cast<Plot*>(widget)) {
        lines << plot->message() + qs(plot->numbers());
    } else {
        lines << widget->property("text").toString() + widget->property("plainText").toString();
        for (const QLabel* label : widget->findChildren<QLabel*>())
            lines << label->text();
    }
    return lines.join('\n');
}

void Driver::showTab(const QString& title)
{
    QTabBar* tabs = get<QTabWidget>("Views").tabBar();
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (tabs->isTabVisible(tab) && tabs->tabText(tab).startsWith(title)) {
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
            return settle();
        }
    }
    qFatal("No tab is called \"%s\"", qPrintable(title));
}

bool Driver::hasTab(const QString& title)
{
    const QTabWidget& tabs = get<QTabWidget>("Views");
    return std::ranges::any_of(std::views::iota(0, tabs.count()),
                               [&](int tab) { return tabs.isTabVisible(tab) && tabs.tabText(tab).startsWith(title); });
}

void Driver::pressKey(const QString& name, Qt::Key key)
{
    m_window.activateWindow();
    get(name).setFocus();
    QVERIFY(QTest::qWaitForWindowActive(&m_window));
    QTest::keyClick(&get(name), key);
    settle();
}

void Driver::hover(QWidget& widget, QPointF position)
{
    QMouseEvent event(QEvent::MouseMove, position, widget.mapToGlobal(position), Qt::NoButton, Qt::NoButton, {});
    QApplication::sendEvent(&widget, &event);
    settle();
}

void Driver::enter(const QString& field, const QString& text, bool pressesReturn)
{
    auto& edit = get<QLineEdit>(field);
    edit.setText(text);
    if (pressesReturn)
        QTest::keyClick(&edit, Qt::Key_Return);
    settle();
}

void Driver::press(const QString& title)
{
    QWidget* front = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &m_window;
    for (QAbstractButton* button : front->findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->isEnabled() && button->text().remove('&') == title) {
            button->click();
            return settle();
        }
    }
    qFatal("No button says \"%s\"", qPrintable(title));
}

void Driver::choose(const QString& comboBox, const QString& part)
{
    auto& box = get<QComboBox>(comboBox);
    const int index = box.findText(part, Qt::MatchContains);
    if (index < 0)
        qFatal("\"%s\" does not offer \"%s\"", qPrintable(comboBox), qPrintable(part));
    box.setCurrentIndex(index);
    Q_EMIT box.activated(index);
    settle();
}

QModelIndex Driver::rowWith(const QString& view, const QString& part)
{
    const QString all = text(view);
    for (const QModelIndex& row : rowsOf(get<QAbstractItemView>(view))) {
        if (rowText(row).contains(part))
            return row;
    }
    qFatal("No row has \"%s\" in:\n%s", qPrintable(part), qPrintable(all));
}

void Driver::clickRow(const QString& view, const QString& part)
{
    const QModelIndex row = rowWith(view, part);
    auto& list = get<QAbstractItemView>(view);
    list.scrollTo(row);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(row).center());
    settle();
}

void Driver::rightClick(const QString& view, const QString& part, int column, const QStringList& path)
{
    const QModelIndex cell = rowWith(view, part).siblingAtColumn(column);
    auto& list = get<QAbstractItemView>(view);
    list.scrollTo(cell);
    settle();
    const QPoint position = list.visualRect(cell).center();
    QTest::mousePress(list.viewport(), Qt::RightButton, {}, position);
    QContextMenuEvent event(QContextMenuEvent::Mouse, position, list.viewport()->mapToGlobal(position));
    QApplication::sendEvent(list.viewport(), &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    if (!menu)
        qFatal("No menu has opened");
    triggerAmong(menu->actions(), path);
    menu->close();
    settle();
}

void Driver::trigger(const QStringList& path)
{
    triggerAmong(m_window.menuBar()->actions(), path);
    settle();
}

QString Driver::copyCommand()
{
    QGuiApplication::clipboard()->clear();
    triggerAmong(m_window.menuBar()->actions(), {"Edit", "Copy Command"});
    return QGuiApplication::clipboard()->text();
}

void Driver::pickFile(const Path& path)
{
    auto* dialog = m_window.findChild<QFileDialog*>();
    if (!dialog)
        qFatal("No file is being asked for");
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(asText(path));
    static_cast<QDialog*>(dialog)->accept();
    settle();
}

} // namespace tensorscope::test
