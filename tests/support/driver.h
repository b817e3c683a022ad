#pragma once

#include "app/window/main_window.h"
#include "tests/support/files.h"

namespace tensorscope::test {

/// What --view, --select and --where would say.
struct Start {
    std::string view;
    std::string name;
    std::string filter;
};

/// A window of its own run of the program, which shares only this folder with the others.
struct Restarted {
    Path memory;
};

/// Works a real window as a user does. Widgets are known by the names that a screen reader speaks, and only those that
/// are visible can be reached. Each action waits until the window is at rest.
class Driver {
public:
    Driver();
    explicit Driver(const Restarted& restarted);
    explicit Driver(const Path& path, const Start& start = {});

    MainWindow& window() { return m_window; }
    void open(const Path& path, const Start& start = {});
    void settle();

    template <typename Widget = QWidget>
    Widget* find(const QString& name)
    {
        for (Widget* widget : m_window.findChildren<Widget*>()) {
            if (widget->isVisible() && widget->accessibleName() == name)
                return widget;
        }
        return nullptr;
    }
    template <typename Widget = QWidget>
    Widget& get(const QString& name)
    {
        if (auto* widget = find<Widget>(name))
            return *widget;
        qFatal("No visible widget is called \"%s\"", qPrintable(name));
    }

    /// What a widget says: for a table or a tree a line for each row, for a plot its numbers.
    QString text(const QString& name);
    int rowCount(const QString& view) { return get<QAbstractItemView>(view).model()->rowCount(); }

    void showTab(const QString& title);
    bool hasTab(const QString& title);
    /// With the focus in that widget.
    void pressKey(const QString& name, Qt::Key key);
    /// Moves the pointer to a place in a widget.
    void hover(QWidget& widget, QPointF position);
    void enter(const QString& field, const QString& text, bool pressesReturn = true);
    /// A button or a check box, by its text.
    void press(const QString& title);
    void choose(const QString& comboBox, const QString& part);
    /// Clicks the first row that contains `part`.
    void clickRow(const QString& view, const QString& part);
    /// Follows entries that contain these words, from the menu bar down.
    void trigger(const QStringList& path);
    /// The same in the menu of a cell, in the first row that contains `part`.
    void rightClick(const QString& view, const QString& part, int column, const QStringList& path);
    void pickFile(const Path& path);
    QString copyCommand();

private:
    QModelIndex rowWith(const QString& view, const QString& part);

    Scratch m_memory;
    MainWindow m_window;
};

} // namespace tensorscope::test
