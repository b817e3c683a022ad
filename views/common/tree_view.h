#pragma once

#include "model/items/tree_model.h"

#include <QTreeView>

namespace tensorscope {

/// A tree of names and values, with its own model.
class TreeView : public QTreeView {
    Q_OBJECT

public:
    explicit TreeView(const QString& name);

    TreeModel& tree() { return m_tree; }
    /// Opens small branches, so that a small tree is seen whole, and fits the first column.
    void showNodes(TreeNode::List nodes, int rowsToOpen = 40);

public Q_SLOTS:
    void copy();

Q_SIGNALS:
    void chosen(const QModelIndex& index);
    void menuRequested(QMenu* menu, const QModelIndex& index);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitNames();

    TreeModel m_tree;
};

} // namespace tensorscope
