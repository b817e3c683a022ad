#pragma once

#include "model/io/path.h"
#include "model/io/sink.h"
#include "model/io/staging_folder.h"

#include "model/io/progress.h"
#include <list>
#include <set>
#include <vector>

namespace tensorscope {

/// Files that appear under their names together, complete and flushed, or not at all.
///
/// They are written into a hidden folder beside their places, which goes with this object. Until commit() returns,
/// any older files of those names are as they were. Not thread-safe.
class Output {
public:
    enum class Existing : std::uint8_t {
        Refuse,
        ReplaceNamed, ///< The files that are written, but no other part of an earlier export.
        Replace,
    };

    /// None of `inputs` can be replaced, by whatever name or link.
    Output(const std::vector<Path>& inputs, Existing existing);

    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    /// Throws Error if `target` is one of the inputs.
    void refuseInput(const Path& target) const;
    /// Throws the Error that create() would, so that work need not start in vain.
    void checkTarget(const Path& target) const;
    /// False for standard output, a pipe or a device, which get their bytes at once.
    static bool isStaged(const Path& target);
    /// Starts a file; "-" is standard output. Close the sink before commit().
    FileSink create(const Path& target);
    /// Lets later files be created inside `folder`, which need not exist yet.
    void createFolder(const Path& folder);
    /// Starts a working file on the same disk as `target`. It is never published.
    std::pair<Path, FileSink> createScratch(const Path& target);

    /// Has commit() remove a file that an earlier export left and this one would not replace. Throws as checkTarget()
    /// does.
    void retire(const Path& older);
    /// Cancelling counts until the files are flushed.
    void commit(const Progress& progress = {});

private:
    struct Move {
        Path staged;
        Path target;
    };

    bool isInput(const Path& path) const;
    void removeAbandonedWork(const Path& folder) const;
    Path stage(const Path& target);
    Path nextStagedName(const Path& target);
    void flush() const;

    std::set<std::pair<std::uint64_t, std::uint64_t>> m_inputs; ///< Device and inode.
    Existing m_existing;
    std::list<StagingFolder> m_stagingFolders;
    std::vector<Path> m_retired;
    std::vector<Move> m_moves;
    Move m_newFolder;
};

/// Writes bytes that are already in memory, with the same care.
void saveBytes(const Path& target, std::string_view bytes, const std::vector<Path>& inputs, bool replaces);

} // namespace tensorscope
