#include "views/common/view_bar.h"

#include "model/loader/qt_text.h"
#include "views/common/theme.h"

#include <QMenu>
#include <QResizeEvent>

namespace tensorscope {
namespace {

/// The folders of its files would leave no room for the rest.
View withBareFileNames(View view)
{
    forEachPath(view, [](Path& path) { path = path.filename(); });
    return view;
}

QString describe(const ViewField& field, const std::string& argument)
{
    return argument.empty() ? qs(field.key) : qs(field.key) + ": " + shown(argument, 400);
}

} // namespace

ViewBar::ViewBar(ViewState& state) : m_state(state)
{
    setAccessibleName(tr("View options"));
    setLayout(row({m_buttons, Stretch()}, 0));
    layout()->setContentsMargins(6, 0, 6, 4);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    state.watch(optionParts, this, [this] { refresh(); });
    hide();
    QMetaObject::invokeMethod(this, &ViewBar::refresh,
                              Qt::QueuedConnection); // Once it has a parent, or it would be a window.
}

std::vector<ViewBar::Chip> ViewBar::chips() const
{
    const View& view = m_state.view();
    const View brief = withBareFileNames(view);
    std::vector<Chip> all;
    for (const ViewField& field : viewFields()) {
        if (!field.isOption() || field.part == ViewPart::Address || field.part == ViewPart::Marks ||
            field.key == "where")
            continue;
        const std::vector<std::string> arguments = field.arguments(view);
        const std::vector<std::string> briefArguments = field.arguments(brief);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const auto remove = [&field, i, isOnlyOne = arguments.size() == 1](View& edited) {
                if (isOnlyOne)
                    return field.clear(edited);
                Json values = field.json(edited);
                values.erase(i);
                field.setJson(edited, values);
            };
            all.push_back({describe(field, briefArguments[i]), describe(field, arguments[i]), remove});
        }
    }
    return all;
}

void ViewBar::refresh()
{
    for (QToolButton* old : findChildren<QToolButton*>()) {
        m_buttons->removeWidget(old);
        old->hide();
        old->deleteLater();
    }
    const std::vector<Chip> all = chips();

    const int letter = fontMetrics().averageCharWidth();
    int room = width() - 16 * letter;
    QMenu* overflow = nullptr;
    for (const Chip& chip : all) {
        const auto remove = [this, change = chip.remove] { m_state.edit(change); };
        const QString text = fontMetrics().elidedText(chip.text, Qt::ElideMiddle, 48 * letter);
        room -= fontMetrics().horizontalAdvance(text) + 44;
        if (room >= 0) {
            QToolButton* button = toolButton(menuText(text), "close", this, remove);
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            button->setIconSize({12, 12});
            button->setAutoRaise(false);
            button->setAccessibleName(tr("Remove %1").arg(chip.text));
            button->setToolTip(plainTip(tr("Remove %1").arg(chip.tip)));
            m_buttons->addWidget(button);
            continue;
        }
        if (!overflow) {
            QToolButton* more = toolButton(tr("%1 more").arg(all.size() - m_buttons->count()), {}, this, [] {});
            overflow = new QMenu(more);
            more->setMenu(overflow);
            more->setPopupMode(QToolButton::InstantPopup);
            m_buttons->addWidget(more);
        }
        overflow->addAction(themedIcon("close"), menuText(text), this, remove);
    }
    setHidden(all.empty()); // Last, because being shown resizes the bar, which comes back here.
}

void ViewBar::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() != event->oldSize().width())
        refresh();
}

} // namespace tensorscope
