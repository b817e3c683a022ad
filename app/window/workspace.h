#pragma once

#include "app/window/source_tree.h"
#include "model/loader/opening.h"

namespace tensorscope {

/// What to open, as the command line can say it.
struct OpenRequest {
    std::vector<Path> paths;
    GivenOptions options;
    std::string tab;
    std::string selected;
};

/// Opens sources, keeps one of them current, and remembers their views.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// Without a folder for it, nothing is remembered or recalled.
    Workspace(TreeModel& tree, Activity& activity, const std::optional<Path>& memoryFolder);
    ~Workspace() override;

    const SourceTree& sources() const { return m_sources; }
    /// The source that was last asked for. It has no page while it is opening, or if that has failed.
    const SourceEntry* current() const { return m_current; }
    Page* currentPage() const { return m_current ? m_current->page.get() : nullptr; }
    bool isOpening() const { return m_openJob.isRunning(); }

    /// Adds what the paths are to the tree, and shows it.
    void open(const OpenRequest& request, bool showsIt = true);
    /// Opens what was open when a window was last used.
    void resume();
    /// Shows the source, column or tensor of a node.
    void activate(const QModelIndex& index);
    /// Shows an open source with this view.
    void showView(const View& view, bool seeksBadValue = false);
    /// For a current source that has not opened.
    void retryAs(const DecodeAs& as);
    /// With `goesToEnd`, it shows the last record or the newest save.
    void reloadCurrent(bool goesToEnd = false);
    /// The same, but the curves of a log only read what is new.
    void followChanges();
    /// Closes all that was opened together with a node, or with the current source.
    void close(const QModelIndex& index = {});
    void compareWithPaths(const std::vector<Path>& paths);

Q_SIGNALS:
    void opened(const std::vector<tensorscope::Path>& paths);
    void pageAdded(tensorscope::Page* page);
    /// Also when the current source gets or changes its page.
    void currentChanged();
    /// The tree should unfold this node.
    void groupAdded(const QModelIndex& index);
    void changedOnDisk(const QString& what);
    void warned(const QString& message);
    void failedToReload();
    void failedToOpen(const QString& message, bool mayBeMessage);

private:
    struct Arrival {
        ViewChoice choice;
        bool isAskedFor = false; ///< A misfit is then a failure, and not just news.
        bool seeksBadValue = false;
        std::optional<View> noted; ///< How this window last had the source, which is in memory already.
    };

    template <typename Work, typename Done>
    Job* startAside(Work work, Done done);
    Root& addRoot(const std::vector<Path>& paths, Source source, std::size_t row);
    void removeRoot(const Root& root);
    void arrive(Root& root, const Recognised& recognised, const OpenRequest& request);
    void show(SourceEntry& entry, Arrival arrival);
    void load(SourceEntry& entry, const Arrival& arrival);
    void addPage(SourceEntry& entry, Opened opened, const Arrival& arrival);
    void watch(SourceEntry& entry, const Listings& before);
    void connectPage(SourceEntry& entry, bool isAskedFor);
    void makeCurrent(SourceEntry* entry);
    void tellDropped(const std::vector<std::string>& descriptions, bool isAskedFor);
    void warn(const std::vector<std::string>& warnings);
    void rememberOpenSources();

    Activity& m_activity;
    Memory m_memory;
    SourceTree m_sources;
    SourceEntry* m_current = nullptr;
    bool m_isChangingTree = false;
    bool m_hasChangedSources = false;
    Job m_openJob{m_activity, tr("Opening")};
};

} // namespace tensorscope
