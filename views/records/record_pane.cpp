#include "views/records/record_pane.h"

#include "model/data/text.h"
#include "model/loader/qt_text.h"
#include "model/query/view_commands.h"
#include "views/records/marking.h"

#include <QKeyEvent>

namespace tensorscope {

RecordPane::RecordPane(RecordSession& session, const QString& name) : m_session(session)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    m_title->setAccessibleName(tr("Viewed record"));
    connect(&session.reading(), &Result::changed, this, [this] { m_isReadAnew = true; });
    connect(&session.current(), &Result::changed, this, &RecordPane::takeRecord);
    connect(&session.current(), &Result::failed, this, &RecordPane::showNothing);
    connect(&session.marks(), &Result::changed, this, &RecordPane::showTitle);
    connect(&session.rows(), &Result::changed, this, [this] {
        showTitle();
        if (m_session.rows().isComplete() && m_session.rows().order().size() == 0)
            outdate();
    });
}

QLayout* RecordPane::recordBar(std::initializer_list<QWidget*> before, std::initializer_list<QWidget*> after)
{
    const auto current = [this] {
        const std::optional<RecordNumber> number = m_session.current().number();
        return number ? std::vector{*number} : std::vector<RecordNumber>();
    };
    QBoxLayout* bar = row({}, 3);
    for (QWidget* widget : before)
        bar->addWidget(widget);
    bar->addWidget(toolButton(tr("Previous record"), "back", this, [this] { step(-1); }));
    bar->addWidget(toolButton(tr("Next record"), "forward", this, [this] { step(1); }));
    bar->addWidget(m_title, 1);
    for (QWidget* widget : after)
        bar->addWidget(widget);
    bar->addWidget(new MarkButton(m_session, current, {this}));
    return bar;
}

View RecordPane::viewOfRecord() const
{
    View view = partOf(m_session.view(), openingParts.with(readingParts));
    view.keepRows({m_shown.value_or(0), m_shown.value_or(0) + 1});
    return view;
}

std::string RecordPane::command() const
{
    return commandFor("cat", viewOfRecord()).text();
}

void RecordPane::showEvent(QShowEvent* event)
{
    LazyPane::showEvent(event);
    QMetaObject::invokeMethod(
        this, [this] { setFocus(); }, Qt::QueuedConnection); // After the tabs have given it elsewhere.
}

void RecordPane::keyPressEvent(QKeyEvent* event)
{
    constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max() / 2;
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Up: return step(-1);
    case Qt::Key_Right:
    case Qt::Key_Down: return step(1);
    case Qt::Key_Home: return step(-all);
    case Qt::Key_End: return step(all);
    default: LazyPane::keyPressEvent(event);
    }
}

void RecordPane::takeRecord()
{
    const bool isUsefulNow = (m_isUseful && !m_isReadAnew) || suits(*m_session.current().record());
    m_isReadAnew = false;
    if (isUsefulNow != m_isUseful) {
        m_isUseful = isUsefulNow;
        Q_EMIT tabChanged();
    }
    outdate();
}

void RecordPane::load()
{
    const std::shared_ptr<const Record>& record = m_session.current().record();
    const bool hasNoRows = m_session.rows().isComplete() && m_session.rows().order().size() == 0;
    m_shown = record && !hasNoRows ? std::optional(record->origin.number) : std::nullopt;
    showTitle();
    if (!m_shown)
        showNothing(hasNoRows ? tr("No records to show.") : tr("Reading…"));
    else if (record->origin.damaged)
        showNothing(tr("This record is damaged: %1").arg(shown(record->damage)));
    else
        showRecord(record);
}

void RecordPane::step(std::int64_t rows)
{
    const RowOrder& order = m_session.rows().order();
    if (const std::optional<std::uint64_t> row = order.rowOf(m_session.current().number().value_or(0)))
        m_session.goToRecord(order.numberAt(std::clamp<std::int64_t>(static_cast<std::int64_t>(*row) + rows, 0,
                                                                     static_cast<std::int64_t>(order.size()) - 1)));
}

void RecordPane::showTitle()
{
    const RowOrder& order = m_session.rows().order();
    const std::optional<std::uint64_t> row = m_shown ? order.rowOf(*m_shown) : std::nullopt;
    if (!m_shown || !row)
        return m_title->show({}, Tone::Muted);
    const bool isMarked = m_session.marks().contains(*m_shown);
    const QString place =
        tr("%1, %2 of %3").arg(m_session.nameOf(*m_shown), qs(grouped(*row + 1)), qs(grouped(order.size())));
    m_title->show(isMarked ? tr("%1: marked").arg(place) : place, isMarked ? Tone::Warning : Tone::Plain);
}

} // namespace tensorscope
