#pragma once

#include "model/io/path.h"
#include "model/io/progress.h"

#include <memory>
#include <span>

namespace tensorscope {

enum class FileChange : std::uint8_t { None, Grown, Rewritten, Gone };

/// The bytes of one input as they were when it was opened. Any thread may read from it.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    virtual std::uint64_t size() const = 0;
    /// Fills all of `out`, which must lie within the size. Throws Error if the bytes are no longer those first seen.
    virtual void read(std::uint64_t offset, std::span<char> out, const Progress& progress) const = 0;
    virtual FileChange change(const Progress& progress) const = 0;
    /// Differs whenever the bytes may.
    virtual std::string identity() const = 0;
};

/// What is at a path, with links followed.
struct Entry {
    enum class Kind : std::uint8_t {
        Missing,
        File,
        Folder,
        Special,    ///< A pipe or a device.
        Unreadable, ///< A link to nothing, or what may not be examined. Opening it names the cause.
    };

    Path path;
    Kind kind = Kind::Missing;
    std::uint64_t size = 0;
};

/// Where inputs are kept: all that the readers ever ask of the world outside. Thread-safe.
class Store {
public:
    virtual ~Store() = default;

    virtual Entry entryAt(const Path& path, const Progress& progress) const = 0;
    /// In any order. These throw Error that names the cause.
    virtual std::vector<Entry> list(const Path& folder, const Progress& progress) const = 0;
    virtual std::shared_ptr<const ByteSource> open(const Path& path, const Progress& progress) const = 0;
    /// The same for every path that leads to the same place.
    virtual Path realPath(const Path& path) const = 0;
};

/// The store that holds `path`.
const Store& storeOf(const Path& path);

} // namespace tensorscope
