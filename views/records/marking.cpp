#include "views/records/marking.h"

#include "views/common/controls.h"
#include "views/common/theme.h"

namespace tensorscope {

MarkButton::MarkButton(RecordSession& session, Selected selected, std::initializer_list<QWidget*> keyOwners)
    : m_session(session), m_selected(std::move(selected))
{
    setAccessibleName(tr("Mark"));
    setToolTip(tr("Mark or unmark the selected records (M)"));
    setIcon(themedIcon("mark", Tone::Warning));
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setFocusPolicy(Qt::TabFocus);
    setPopupMode(QToolButton::MenuButtonPopup);
    setMenu(new QMenu(this));
    auto* key = new QAction(this);
    key->setShortcut(Qt::Key_M);
    key->setShortcutContext(Qt::WidgetShortcut);
    key->setAutoRepeat(false);
    for (QWidget* owner : keyOwners)
        owner->addAction(key);
    const auto showCount = [this] {
        const std::uint64_t count = m_session.marks().count();
        setText(count == 0 ? tr("Mark") : tr("%1 marked").arg(qs(grouped(count))));
    };
    connect(key, &QAction::triggered, this, &MarkButton::toggleSelected);
    connect(this, &QToolButton::clicked, this, &MarkButton::toggleSelected);
    connect(menu(), &QMenu::aboutToShow, this, &MarkButton::fillMenu);
    connect(&session.marks(), &Result::changed, this, showCount);
    showCount();
}

void MarkButton::toggleSelected()
{
    const std::vector<RecordNumber> numbers = m_selected();
    if (numbers.size() > mostAtOnce)
        Q_EMIT m_session.activity().failed(
            tr("More than %1 records are selected. Use a filter for so many.").arg(qs(grouped(mostAtOnce))));
    else
        m_session.marks().toggle(numbers);
}

void MarkButton::fillMenu()
{
    const auto add = [this](const QString& title, bool isPossible, const std::function<void()>& act) {
        menu()->addAction(title, this, act)->setEnabled(isPossible);
    };
    const auto filterBy = [this](const std::string& filter) {
        return [this, filter] { m_session.edit([&filter](View& view) { view.setFilter(filter); }); };
    };
    const bool hasAny = !m_session.view().marks.empty();
    menu()->clear();
    add(tr("Show Only the Marked"), hasAny, filterBy("marked()"));
    add(tr("Show Only the Others"), hasAny, filterBy("not marked()"));
    menu()->addSeparator();
    add(tr("Undo"), m_session.marks().canUndo(), [this] { m_session.marks().undo(); });
    add(tr("Redo"), m_session.marks().canRedo(), [this] { m_session.marks().redo(); });
    add(tr("Unmark All"), hasAny, [this] { m_session.edit([](View& view) { view.marks.clear(); }); });
}

} // namespace tensorscope
