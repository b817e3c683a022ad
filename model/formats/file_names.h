#pragma once

#include "model/io/path.h"
#include <optional>

namespace tensorscope {

/// What the names in a folder say about which files hold data.

/// Whether it says TFRecord, or is that of a shard.
bool hasRecordName(const Path& path);
/// Whether it is that of a note, a checksum or a marker that tools leave among shards.
bool isCompanionFile(const Path& path);
/// Whether it describes or indexes a record file, whatever its own framing.
bool isSideFile(const Path& path);
/// The file that this is a backup or an unfinished download of, going by its suffix; empty if it has no such suffix.
Path originalOfCopy(const Path& path);
/// The same for names that differ only in their numbers and hashes.
std::string namePattern(const Path& path);

/// The file that another file names. Nothing unless that name stays within `folder`, links apart.
std::optional<Path> pathWithin(const Path& folder, std::string_view name);

} // namespace tensorscope
