#pragma once

#include "model/io/file.h"

#include <functional>
#include <optional>

namespace tensorscope {

class Sink;

/// The user's cache folder. It is only ever a short cut: nothing here fails, and an entry may vanish at any time.
namespace cache {

inline constexpr std::uint64_t sizeCap = 2 * GiB;

Path folder();

/// The entry stored under `key`. Its content is not to be trusted.
std::optional<File> find(std::string_view key);

/// Stores what `write` writes, if the folder can be written.
void store(std::string_view key, const std::function<void(Sink&)>& write);

/// Deletes the oldest entries until the rest take at most `cap` bytes.
void trim(std::uint64_t cap = sizeCap);

} // namespace cache
} // namespace tensorscope
