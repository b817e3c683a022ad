#pragma once

#include "model/items/roles.h"

#include <QAbstractItemModel>

#include <any>
#include <functional>
#include <memory>

namespace tensorscope {

/// A row of a tree with two columns. Nodes may be built on any thread before they are given to a model.
struct TreeNode {
    using List = std::vector<std::shared_ptr<TreeNode>>;

    QString name;
    QString value;
    QString tip;
    const char* icon = nullptr;
    Tone tone = Tone::Plain;
    std::any target; ///< What it stands for.
    List children;
    /// Makes the children when they are first wanted.
    std::function<List()> expand;

    TreeNode* parent = nullptr; ///< This and `row` are the model's to set.
    int row = 0;

    static std::shared_ptr<TreeNode> make(TreeNode node) { return std::make_shared<TreeNode>(std::move(node)); }
};

/// All the index arithmetic for every tree in the program.
class TreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    using QAbstractItemModel::QAbstractItemModel;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 2; }
    bool hasChildren(const QModelIndex& parent = {}) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;
    QVariant data(const QModelIndex& index, int role) const override;

    TreeNode& nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const TreeNode& node) const;

    void setRoots(TreeNode::List roots);
    void insert(const QModelIndex& parent, int row, TreeNode::List nodes);
    void append(const QModelIndex& parent, TreeNode::List nodes) { insert(parent, rowCount(parent), std::move(nodes)); }
    void remove(const QModelIndex& index);
    void setValue(TreeNode& node, const QString& value);

private:
    mutable TreeNode m_root;
    bool m_isChanging = false; ///< Whoever hears of one change may not start another.
};

} // namespace tensorscope
