#pragma once

#include "model/io/file.h"

#include <map>
#include <mutex>
#include <optional>

namespace tensorscope {

/// What a folder holds, in natural order and without hidden entries. What cannot be examined counts as a file.
struct Listing {
    std::vector<Path> files;
    std::vector<Path> folders;
};

/// By folder.
using Listings = std::map<std::string, Listing>;

/// One look at some inputs. It asks their store about each thing once, however many formats want to know, so it must
/// not outlast the work that it is for. Thread-safe.
class Survey {
public:
    explicit Survey(const Progress& progress) : m_progress(progress) {}

    const Progress& progress() const { return m_progress; }

    Entry entryAt(const Path& path);
    bool isFile(const Path& path) { return entryAt(path).kind == Entry::Kind::File; }
    bool isFolder(const Path& path) { return entryAt(path).kind == Entry::Kind::Folder; }
    /// True also for what cannot be examined, so that opening it can name the cause.
    bool mayExist(const Path& path) { return entryAt(path).kind != Entry::Kind::Missing; }

    /// These throw Error that names the cause.
    const Listing& list(const Path& folder);
    const File& open(const Path& path);
    /// Nothing where those would throw.
    std::vector<Path> filesIn(const Path& folder);
    std::optional<File> tryToOpen(const Path& path);

    /// The paths that match a shell pattern, in natural order. A folder on the way that cannot be listed gives a path
    /// that cannot be opened.
    std::vector<Path> match(const std::string& pattern);

    /// All that have been asked for so far.
    Listings listings();

private:
    const Progress& m_progress;
    std::mutex m_mutex;
    std::map<std::string, Entry> m_entries;
    Listings m_listings;
    std::map<std::string, File> m_files;
};

} // namespace tensorscope
