#include "views/records/column_header.h"

#include "model/query/filter/filter_writing.h"
#include "views/common/cell_delegate.h"
#include "views/common/theme.h"

#include <QPainter>

namespace tensorscope {
namespace {

constexpr int barsHeight = 20;
constexpr int headerPadding = 5;

QString sortArrow(const View& view, const std::string& column)
{
    for (const Measure measure : {Measure::Values, Measure::Lengths, Measure::Sizes}) {
        if (!view.sort.empty() && view.sort == measureExpression(column, measure))
            return view.isDescending ? "▼ " : "▲ ";
    }
    return {};
}

QFont bolder(QFont font)
{
    font.setBold(true);
    return font;
}

} // namespace

ColumnHeader::ColumnHeader(const RecordTableModel& records, const RecordSession& session, QWidget* parent)
    : QuickHeader(Qt::Horizontal, parent), m_records(records), m_session(session)
{
    setSectionsClickable(true);
}

void ColumnHeader::markColumn(const std::string& name)
{
    m_marked = name;
    viewport()->update();
}

QSize ColumnHeader::sizeHint() const
{
    return {0, 2 * fontMetrics().height() + barsHeight + 3 * headerPadding};
}

int ColumnHeader::widthFor(int section) const
{
    const int name = QFontMetrics(bolder(font()))
                         .horizontalAdvance(m_records.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString());
    return std::clamp(name + 2 * headerPadding + 6, fontMetrics().averageCharWidth() * 14,
                      fontMetrics().averageCharWidth() * 32);
}

void ColumnHeader::paintSection(QPainter* painter, const QRect& area, int section) const
{
    const std::string* name = m_records.nameAt(section);
    const QColor muted = toneColour(palette(), Tone::Muted);
    painter->save();
    painter->fillRect(area, palette().base());
    painter->fillRect(area.left(), area.bottom(), area.width(), 1, withAlpha(muted, 110));
    painter->fillRect(area.right(), area.top(), 1, area.height(), withAlpha(muted, 45));
    if (name && *name == m_marked)
        painter->fillRect(area.left(), area.bottom() - 1, area.width(), 2, seriesColour(palette()));

    QRect line = area.adjusted(headerPadding, headerPadding, -headerPadding, 0);
    line.setHeight(fontMetrics().height());
    const auto datum = [&](int role) { return m_records.headerData(section, Qt::Horizontal, role); };
    painter->setFont(bolder(font()));
    painter->setPen(name ? toneColour(palette(), Tone::Plain) : muted);
    // The end of a path is what tells it from its neighbours.
    painter->drawText(
        line, name ? Qt::AlignLeft : Qt::AlignRight,
        painter->fontMetrics().elidedText(datum(Qt::DisplayRole).toString(), Qt::ElideLeft, line.width()));

    line.translate(0, line.height());
    const QString arrow = name ? sortArrow(m_session.view(), *name) : QString();
    painter->setFont(font());
    painter->setPen(muted);
    painter->drawText(line, Qt::AlignLeft,
                      fontMetrics().elidedText(arrow + datum(CaptionRole).toString(), Qt::ElideRight, line.width()));
    paintBars(*painter, {line.left(), line.bottom() + 3, std::min(line.width(), 128), barsHeight - 2},
              datum(BarsRole).value<QList<float>>(), withAlpha(seriesColour(palette()), 190));
    painter->restore();
}

} // namespace tensorscope
