#include "model/items/tree_model.h"

#include "model/loader/job.h"
#include "model/loader/qt_text.h"

#include <QScopedValueRollback>

namespace tensorscope {

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    // No node is reached but through here, so this is where each learns its place, however large the tree.
    TreeNode& above = nodeAt(parent);
    TreeNode& node = *above.children[row];
    node.parent = &above;
    node.row = row;
    return createIndex(row, column, &node);
}

QModelIndex TreeModel::parent(const QModelIndex& index) const
{
    return index.isValid() ? indexOf(*nodeAt(index).parent) : QModelIndex();
}

int TreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

bool TreeModel::hasChildren(const QModelIndex& parent) const
{
    return rowCount(parent) > 0 || canFetchMore(parent);
}

bool TreeModel::canFetchMore(const QModelIndex& parent) const
{
    return parent.column() <= 0 && nodeAt(parent).expand != nullptr;
}

void TreeModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent) && !m_isChanging)
        append(parent, std::exchange(nodeAt(parent).expand, nullptr)());
}

QVariant TreeModel::data(const QModelIndex& index, int role) const
{
    const TreeNode& node = nodeAt(index);
    const bool isName = index.column() == 0;
    switch (role) {
    case Qt::DisplayRole: return isName ? node.name : node.value;
    case Qt::ToolTipRole: return plainTip(!node.tip.isEmpty() ? node.tip : isName ? node.name : node.value);
    case IconNameRole: return isName && node.icon ? QString(node.icon) : QVariant();
    case ToneRole: return QVariant::fromValue(node.tone);
    default: return {};
    }
}

TreeNode& TreeModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<TreeNode*>(index.internalPointer()) : m_root;
}

QModelIndex TreeModel::indexOf(const TreeNode& node) const
{
    return &node == &m_root ? QModelIndex() : createIndex(node.row, 0, &node);
}

void TreeModel::setRoots(TreeNode::List roots)
{
    const QScopedValueRollback changing(m_isChanging, true);
    beginResetModel();
    discard(std::make_shared<TreeNode::List>(std::exchange(m_root.children, std::move(roots))));
    endResetModel();
}

void TreeModel::insert(const QModelIndex& parent, int row, TreeNode::List nodes)
{
    if (nodes.empty())
        return;
    TreeNode::List& children = nodeAt(parent).children;
    const QScopedValueRollback changing(m_isChanging, true);
    beginInsertRows(parent, row, row + static_cast<int>(nodes.size()) - 1);
    children.insert(children.begin() + row, std::move_iterator(nodes.begin()), std::move_iterator(nodes.end()));
    for (; row < std::ssize(children); ++row)
        index(row, 0, parent);
    endInsertRows();
}

void TreeModel::remove(const QModelIndex& index)
{
    const QModelIndex above = index.parent();
    TreeNode::List& children = nodeAt(above).children;
    const QScopedValueRollback changing(m_isChanging, true);
    beginRemoveRows(above, index.row(), index.row());
    std::shared_ptr<TreeNode> removed = std::move(children[index.row()]);
    children.erase(children.begin() + index.row());
    for (int row = index.row(); row < std::ssize(children); ++row)
        children[row]->row = row;
    endRemoveRows();
    discard(std::move(removed));
}

void TreeModel::setValue(TreeNode& node, const QString& value)
{
    if (node.value == value)
        return;
    node.value = value;
    if (node.parent)
        Q_EMIT dataChanged(indexOf(node), indexOf(node).siblingAtColumn(1));
}

} // namespace tensorscope
