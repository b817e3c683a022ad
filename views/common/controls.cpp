#include "views/common/controls.h"

#include "views/common/theme.h"

#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>

namespace tensorscope {
namespace {

QBoxLayout* filled(QBoxLayout* layout, std::initializer_list<LayoutItem> items)
{
    for (const LayoutItem& item : items) {
        if (QWidget* const* widget = std::get_if<QWidget*>(&item))
            layout->addWidget(*widget);
        else if (QLayout* const* inner = std::get_if<QLayout*>(&item))
            layout->addLayout(*inner);
        else if (const auto* stretched = std::get_if<Stretched>(&item))
            layout->addWidget(stretched->widget, 1);
        else
            layout->addStretch(1);
    }
    return layout;
}

/// On X11 a text field takes Ctrl+E for "end of line", which few know, and would keep it from Export.
class LineEdit final : public QLineEdit {
protected:
    bool event(QEvent* event) override
    {
        const bool isExportKey = event->type() == QEvent::ShortcutOverride &&
                                 static_cast<QKeyEvent*>(event)->keyCombination() == (Qt::CTRL | Qt::Key_E);
        return !isExportKey && QLineEdit::event(event);
    }
};

} // namespace

Label::Label(const QString& text, Tone tone) : m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
}

void Label::show(const QString& text, Tone tone)
{
    m_tone = tone;
    setText(text);
    update();
}

Label* Label::bold()
{
    QFont heavier = font();
    heavier.setBold(true);
    setFont(heavier);
    return this;
}

QSize Label::minimumSizeHint() const
{
    return {std::min(sizeHint().width(), fontMetrics().averageCharWidth() * 8), sizeHint().height()};
}

void Label::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(toneColour(palette(), m_tone));
    painter.drawText(contentsRect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
}

bool Label::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(sizeHint().width() > width() ? plainTip(text()) : QString());
    return QLabel::event(event);
}

QLabel* paragraph(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

QLabel* boldParagraph()
{
    QLabel* label = paragraph();
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    label->setMinimumWidth(1); // A long name must not widen the window.
    return label;
}

QToolButton* toolButton(const QString& text, const QString& icon, QObject* receiver,
                        const std::function<void()>& clicked)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setAccessibleName(text);
    if (!icon.isEmpty()) {
        button->setIcon(themedIcon(icon));
        button->setToolTip(text);
        button->setAutoRaise(true);
    }
    QObject::connect(button, &QToolButton::clicked, receiver, clicked);
    return button;
}

QLineEdit* lineEdit(const QString& name, const QString& placeholder)
{
    auto* edit = new LineEdit;
    edit->setAccessibleName(name);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QComboBox* comboBox(const QString& name, const QStringList& items)
{
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->addItems(items);
    if (items.isEmpty()) { // Its items will be names from a file, of any number and length.
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(14);
    }
    return box;
}

QBoxLayout* row(std::initializer_list<LayoutItem> items, int margin)
{
    auto* layout = new QHBoxLayout;
    layout->setContentsMargins(margin * 3 / 2, margin, margin * 3 / 2, margin);
    layout->setSpacing(6);
    return filled(layout, items);
}

QBoxLayout* stack(QWidget* owner, std::initializer_list<LayoutItem> items)
{
    auto* layout = new QVBoxLayout(owner);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return filled(layout, items);
}

QWidget* stacked(std::initializer_list<LayoutItem> items)
{
    auto* widget = new QWidget;
    stack(widget, items);
    return widget;
}

QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts)
{
    auto* whole = new QSplitter(orientation);
    QList<int> sizes;
    for (const auto& [widget, share] : parts) {
        whole->addWidget(widget);
        sizes << share * 1000;
    }
    whole->setSizes(sizes);
    return whole;
}

QMenu* popupMenu(QWidget* parent)
{
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

void addCopyPicture(QMenu* menu, const QImage& picture)
{
    menu->addAction(QObject::tr("Copy Picture"), menu, [picture] { QGuiApplication::clipboard()->setImage(picture); })
        ->setEnabled(!picture.isNull());
}

QString menuText(const QString& text)
{
    return QString(text).replace('&', "&&");
}

} // namespace tensorscope
