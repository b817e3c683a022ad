#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tensorscope {

/// The compression and the hash that only chunked formats use. All are thread-safe.
struct Codecs {
    static constexpr std::string_view moduleName = "codecs";
    /// The size of the result. Nothing if the input is corrupt, or if the result does not fit.
    using Decompress = std::optional<std::size_t> (*)(std::string_view input, std::span<char> out);

    Decompress zstd;
    Decompress brotli;
    Decompress blosc;
    std::uint64_t (*highwayHash)(const std::array<std::uint64_t, 4>& key, std::string_view bytes);
};

} // namespace tensorscope
