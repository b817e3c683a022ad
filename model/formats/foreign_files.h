#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// What a file is and what to do about it, if it is one of those that people mistake for data that we read.
std::optional<std::string> explainForeignFile(const File& file);

/// The same for an address such as gs://bucket/name.
std::optional<std::string> explainAddress(std::string_view path);

/// Throws Error for a Git LFS pointer. Raw tensor bytes may start like any other file, but not like that.
void refuseLfsPointer(const File& file);

/// Whether the name is that of a note, a checksum or a marker that tools leave among shards.
bool isCompanionFile(const Path& path);

/// A file that nothing has recognised. It opens only as one message of a type that the user names.
Source unknownFileSource(const Path& path);

} // namespace tensorscope
