#include "views/common/table_view.h"

#include "views/common/cell_delegate.h"
#include "views/common/controls.h"
#include "views/common/theme.h"

#include <QContextMenuEvent>
#include <QPainter>

namespace tensorscope {

void QuickHeader::setSelectionModel(QItemSelectionModel* /*selection*/)
{
    QHeaderView::setSelectionModel(new QItemSelectionModel(model(), this));
}

TableView::TableView(const QString& name)
{
    setAccessibleName(name);
    setItemDelegate(new CellDelegate(this));
    setHorizontalHeader(new QuickHeader(Qt::Horizontal, this));
    setVerticalHeader(new QuickHeader(Qt::Vertical, this));
    horizontalHeader()->setSectionsClickable(true);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    verticalHeader()->hide();
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
}

void TableView::setPlaceholder(const QString& text)
{
    if (m_placeholder == text)
        return;
    m_placeholder = text;
    viewport()->update();
}

std::vector<std::pair<int, int>> TableView::selectedRowRanges() const
{
    std::vector<std::pair<int, int>> all;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        all.emplace_back(range.top(), range.bottom() + 1);
    std::ranges::sort(all);
    std::vector<std::pair<int, int>> joined;
    for (const auto& [first, end] : all) {
        if (joined.empty() || joined.back().second < first)
            joined.emplace_back(first, end);
        joined.back().second = std::max(joined.back().second, end);
    }
    return joined;
}

void TableView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model() && model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(toneColour(palette(), Tone::Muted));
    painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
}

void TableView::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu* menu = popupMenu(this);
    Q_EMIT menuRequested(menu, event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex());
    if (menu->isEmpty())
        menu->deleteLater();
    else
        menu->popup(event->globalPos());
}

void TableView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid())
        Q_EMIT currentMoved(current);
}

} // namespace tensorscope
