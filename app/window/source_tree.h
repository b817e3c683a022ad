#pragma once

#include "app/window/page.h"
#include "model/loader/change_watcher.h"
#include "model/loader/tensors/run_session.h"

#include "model/items/tensor_tree.h"
#include <list>

namespace tensorscope {

struct Root;

/// A source or a group of them in the tree, with its page once it has been looked at.
struct SourceEntry {
    Root* root = nullptr;
    SourceEntry* parent = nullptr;
    Source source;
    std::shared_ptr<TreeNode> node;
    std::shared_ptr<RunSession> run; ///< Set if it is a run.
    std::unique_ptr<Page> page;
    std::unique_ptr<ChangeWatcher> watcher;
    QString change; ///< What has happened to its files since they were opened.

    bool opens() const { return source.kind != Source::Kind::Folder && source.children.empty(); }
    bool isSave() const { return parent && parent->run; }
    bool isSplit() const { return parent && parent->source.kind == Source::Kind::Splits; }
    bool isWithin(const SourceEntry& group) const { return this == &group || (parent && parent->isWithin(group)); }
    /// Itself if it opens, or else the one in it that is shown first.
    SourceEntry& firstToShow();
};

/// What was opened together.
struct Root {
    std::vector<Path> paths;
    std::shared_ptr<const Listings> listings; ///< As they were when it was recognised.
    std::list<SourceEntry> entries;           ///< Depth first.

    /// Null if it has no such source.
    SourceEntry* find(const View& address);
};

/// Everything that is open, as entries and as the nodes of a tree model.
class SourceTree {
public:
    SourceTree(TreeModel& model, Activity& activity) : m_model(model), m_activity(activity) {}

    const std::vector<std::unique_ptr<Root>>& roots() const { return m_roots; }
    Root* rootOf(const std::vector<Path>& paths) const;
    std::size_t rowOf(const Root& root) const;
    /// Null if no such source is open.
    SourceEntry* find(const View& address) const;

    Root& add(const std::vector<Path>& paths, Source source, std::size_t row);
    /// The caller says when its pages go.
    std::unique_ptr<Root> remove(const Root& root);

    QModelIndex indexOf(const SourceEntry& entry) const;
    /// That of a node, or of the source that a column or a tensor is in.
    SourceEntry* entryAt(QModelIndex index) const;
    /// Blank unless the node stands for a column, a tensor or a group of them.
    NamedPart partAt(const QModelIndex& index) const;

    void addParts(const SourceEntry& entry, TreeNode::List nodes) { m_model.append(indexOf(entry), std::move(nodes)); }
    void removeParts(const SourceEntry& entry);
    void showSize(const SourceEntry& entry) { m_model.setValue(*entry.node, entry.page->briefSize()); }

    /// The addresses of the others that hold the same kind of data, under titles that tell them apart.
    std::vector<std::pair<QString, View>> comparableWith(const SourceEntry& entry) const;

private:
    SourceEntry& addEntry(Root& root, Source source, SourceEntry* parent);

    TreeModel& m_model;
    Activity& m_activity;
    std::vector<std::unique_ptr<Root>> m_roots;
};

} // namespace tensorscope
