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
    using Transform = std::optional<std::size_t> (*)(std::string_view input, std::span<char> out);

    Transform zstd;
    Transform brotli;
    Transform blosc;
    Transform compressZstd; ///< The other way. A hundredth and a kilobyte more than the input is room enough.
    std::uint64_t (*highwayHash)(const std::array<std::uint64_t, 4>& key, std::string_view bytes);
};

} // namespace tensorscope
