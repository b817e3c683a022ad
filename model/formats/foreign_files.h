#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// What a file is and what to do about it, if it is one of those that people mistake for data that we read.
std::optional<Error> explainForeignFile(const File& file, const Progress& progress);
/// Throws that.
void refuseForeignFile(const File& file, const Progress& progress);
/// What to do about an address such as gs://bucket/name.
std::optional<std::string> explainAddress(std::string_view path);

/// Throws Error for a Git LFS pointer. Raw tensor bytes may start like any other file, but not like that.
void refuseLfsPointer(const File& file);

/// Whether its name is that of data or a model, for a file that nothing has recognised.
bool looksUnopenable(const Path& path);

/// A file that nothing has recognised. It opens only as one message of a type that the user names.
Source unknownFileSource(const Path& path);

} // namespace tensorscope
