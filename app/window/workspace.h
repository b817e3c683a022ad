#pragma once

#include "app/window/page.h"
#include "model/loader/change_watcher.h"
#include "model/loader/run_session.h"

namespace tensorscope {

/// Everything that is open: the tree of sources, and a page for each source that has been looked at.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(TreeModel& tree, Activity& activity);
    ~Workspace() override;

    /// Adds what the paths are to the tree, and shows it.
    void open(const QStringList& paths, const Place& place = {}, bool showsIt = true);
    /// Shows the source, column or tensor of a node.
    void activate(const QModelIndex& index);
    void showPage(const Page* page);
    /// Closes all that was opened together with a node, or with the current page.
    void close(const QModelIndex& index = {});
    /// With `goesToEnd`, it shows the last record or the newest save.
    void reloadCurrent(bool goesToEnd = false);
    /// Opens the source that was last asked for again, decoded in another way.
    void reopenAs(const DecodeAs& as);

    /// Null while nothing is shown.
    Page* currentPage() const { return m_currentPage; }
    /// Whether its files have changed since they were opened.
    bool isCurrentStale() const;
    /// The source of a node, if it is one that opens.
    const Source* sourceAt(const QModelIndex& index) const;
    /// The sources that the current page could be compared with, by their titles.
    std::vector<std::pair<QString, Source>> comparableSources() const;
    void compareWithPaths(const QStringList& paths);

Q_SIGNALS:
    void opened(const QStringList& paths);
    void pageAdded(tensorscope::Page* page);
    void currentChanged();
    /// The tree should show this node as the current one.
    void nodeShown(const QModelIndex& index);
    void changedOnDisk(const QString& what);
    void groupAdded(const QModelIndex& index);
    void failedToOpen(const QString& message, bool mayBeMessage);

private:
    struct Entry;
    struct Root;
    using Then = std::function<void(Page&)>;

    Entry& addEntry(Root& root, Source source, Entry* parent);
    void recogniseInto(const QStringList& paths, std::function<void(Source)> take);
    Root& addRoot(const QStringList& paths, Source source, int row);
    /// Returns the row that it had.
    int removeRoot(const Root& root);
    static Entry& firstToShow(Root& root);
    void show(Entry& entry, Then then = {});
    void addPage(Entry& entry, Page* page);
    void makeCurrent(Entry& entry);
    QModelIndex indexOf(const Entry& entry) const;
    Entry* entryAt(QModelIndex index) const;

    TreeModel& m_tree;
    Activity& m_activity;
    std::vector<std::unique_ptr<Root>> m_roots;
    Entry* m_current = nullptr;
    Entry* m_opening = nullptr; ///< The last that was asked for, whether or not it opened.
    bool m_isRemoving = false;
    QPointer<Page> m_currentPage;
    Job m_openJob{m_activity, tr("Opening")};
};

} // namespace tensorscope
