#include "views/common/tree_view.h"

#include "model/export/export_preview.h"
#include "views/common/cell_delegate.h"
#include "views/common/controls.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>

namespace tensorscope {
namespace {

class RoomyDelegate final : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {CellDelegate::sizeHint(option, index).width() + 8, option.fontMetrics.height() + 6};
    }
};

} // namespace

TreeView::TreeView(const QString& name)
{
    setAccessibleName(name);
    setModel(&m_tree);
    setItemDelegate(new RoomyDelegate(this));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setFrameShape(QFrame::NoFrame);
    setIndentation(14);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setResizeContentsPrecision(50);
    header()->setMinimumSectionSize(1);
    connect(this, &QTreeView::expanded, this, &TreeView::fitNames, Qt::QueuedConnection);
}

void TreeView::showNodes(TreeNode::List nodes, int rowsToOpen)
{
    m_tree.setRoots(std::move(nodes));
    QModelIndexList pending = {QModelIndex()};
    for (rowsToOpen -= m_tree.rowCount(); rowsToOpen > 0 && !pending.isEmpty();) {
        const QModelIndex branch = pending.takeFirst();
        m_tree.fetchMore(branch);
        if (branch.isValid() && m_tree.rowCount(branch) > rowsToOpen)
            continue;
        rowsToOpen -= branch.isValid() ? m_tree.rowCount(branch) : 0;
        expand(branch);
        for (int row = 0; row < m_tree.rowCount(branch); ++row) {
            if (const QModelIndex child = m_tree.index(row, 0, branch); !m_tree.nodeAt(child).target.has_value())
                pending << child;
        }
    }
    fitNames();
}

void TreeView::copy()
{
    const TreeNode& node = m_tree.nodeAt(currentIndex());
    QGuiApplication::clipboard()->setText(
        qs(textForClipboard((node.value.isEmpty() ? node.name : node.value).toStdString())));
}

void TreeView::contextMenuEvent(QContextMenuEvent* event)
{
    const QModelIndex index = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (!index.isValid())
        return;
    QMenu* menu = popupMenu(this);
    Q_EMIT menuRequested(menu, index.siblingAtColumn(0));
    if (menu->isEmpty())
        menu->addAction(tr("Copy"), this, &TreeView::copy);
    menu->popup(event->globalPos());
}

void TreeView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    if (current.isValid())
        Q_EMIT chosen(current.siblingAtColumn(0));
}

void TreeView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    fitNames();
}

void TreeView::fitNames()
{
    if (header()->stretchLastSection())
        setColumnWidth(0, std::min(sizeHintForColumn(0), viewport()->width() * 62 / 100));
}

} // namespace tensorscope
