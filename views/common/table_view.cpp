#include "views/common/table_view.h"

#include "views/common/cell_delegate.h"
#include "views/common/controls.h"
#include "views/common/file_dialogs.h"
#include "views/common/theme.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QPainter>
#include <QScopedValueRollback>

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
    if (std::exchange(m_placeholder, text) != text)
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
    menu->isEmpty() ? menu->deleteLater() : menu->popup(event->globalPos());
}

void TableView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid())
        Q_EMIT currentMoved(current);
}

ListView::ListView(const QString& name, Activity& activity) : TableView(name), m_list(activity), m_copyJob(activity)
{
    setModel(&m_list);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    connect(&m_list, &ListModel::arranged, this, &ListView::afterArranging);
    // Not currentMoved, which comes before the selection has followed.
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!currentIndex().isValid() || !selectionModel()->hasSelection() || m_isRestoring)
            return;
        m_currentItem = m_list.itemAt(currentIndex().row());
        Q_EMIT chosen(*m_currentItem);
    });
    connect(this, &TableView::copyRequested, this, [this] {
        ListContent selected = m_list.content();
        selected.items = selectedItems();
        m_copyJob.start([selected](Job::Context& job) { return qs(selected.delimited(true, job.progress)); },
                        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
    });
    connect(this, &TableView::menuRequested, this, [this](QMenu* menu) {
        menu->addAction(tr("Copy"), this, &TableView::copy)->setEnabled(selectionModel()->hasSelection());
        menu->addAction(tr("Save Table as CSV…"), this, [this] {
            askForTarget(this, accessibleName().toLower() + ".csv", {tr("CSV (*.csv)")}, [this](const Path& path) {
                saveInBackground(this, m_list.activity(), path, [content = m_list.content()](const Progress& progress) {
                    return content.delimited(false, progress);
                });
            });
        });
    });
}

std::vector<std::size_t> ListView::selectedItems() const
{
    std::vector<std::size_t> items;
    for (const auto& [first, end] : selectedRowRanges()) {
        for (int row = first; row < end; ++row)
            items.push_back(m_list.itemAt(row));
    }
    return items;
}

void ListView::showItem(std::size_t item)
{
    m_currentItem = item;
    if (const QModelIndex index = m_list.indexOf(item);
        index.row() != currentIndex().row() || !selectionModel()->hasSelection()) {
        const QScopedValueRollback restoring(m_isRestoring, true);
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

void ListView::afterArranging()
{
    const std::vector<ListContent::Heading>& headings = m_list.content().headings;
    for (int column = 0; !m_isSized && column < std::ssize(headings); ++column)
        setColumnWidth(column, std::max(fontMetrics().horizontalAdvance('0') * headings[column].width,
                                        fontMetrics().horizontalAdvance(headings[column].title) + 16) +
                                   8);
    m_isSized |= !headings.empty();
    if (m_currentItem && !currentIndex().isValid())
        showItem(*m_currentItem);
}

} // namespace tensorscope
