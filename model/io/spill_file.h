#pragma once

#include "model/io/descriptor.h"

#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>

namespace tensorscope {

/// Keeps bytes out of memory, in a file without a name that goes with this object. Thread-safe.
class SpillFile {
public:
    /// Where the bytes went; nothing if there is no room.
    std::optional<std::uint64_t> append(std::string_view bytes);
    /// Empty if they cannot be read back.
    std::string read(std::uint64_t offset, std::size_t count) const;

private:
    std::mutex m_mutex;
    Descriptor m_descriptor;
    std::uint64_t m_size = 0;
};

} // namespace tensorscope
