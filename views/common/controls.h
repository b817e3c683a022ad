#pragma once

#include "model/items/roles.h"
#include "model/loader/qt_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include <QSplitter>
#include <functional>
#include <variant>

/// Small widgets and layouts, set up the one way that the whole program wants them.
namespace tensorscope {

/// One line that is never read as markup, and that shortens itself rather than widen the window.
class Label : public QLabel {
    Q_OBJECT

public:
    explicit Label(const QString& text = {}, Tone tone = Tone::Plain);

    void show(const QString& text, Tone tone);
    using QLabel::show;
    Label* bold();
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    Tone m_tone;
};

/// Plain text on as many lines as it takes.
QLabel* paragraph(const QString& text = {});
/// For the answer that a pane opens with.
QLabel* boldParagraph();
QToolButton* toolButton(const QString& text, const QString& icon, QObject* receiver,
                        const std::function<void()>& clicked);
/// The name is what screen readers and tests know it by.
QLineEdit* lineEdit(const QString& name, const QString& placeholder);
QComboBox* comboBox(const QString& name, const QStringList& items = {});

struct Stretch {};
struct Stretched {
    QWidget* widget;
};
using LayoutItem = std::variant<QWidget*, QLayout*, Stretch, Stretched>;

QBoxLayout* row(std::initializer_list<LayoutItem> items, int margin = 4);
/// Sets a layout without margins on `owner`.
QBoxLayout* stack(QWidget* owner, std::initializer_list<LayoutItem> items);

/// A widget with nothing but stack().
QWidget* stacked(std::initializer_list<LayoutItem> items);
/// The sizes are shares of the room.
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts);

/// A menu that deletes itself once it is closed.
QMenu* popupMenu(QWidget* parent);
void addCopyPicture(QMenu* menu, const QImage& picture);

/// Text from a file as the title of a menu entry, where an ampersand would vanish.
QString menuText(const QString& text);

} // namespace tensorscope
