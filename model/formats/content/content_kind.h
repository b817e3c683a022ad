#pragma once

#include <cstdint>
#include <string_view>

namespace tensorscope {

/// What a bytes value is, going by its content alone.
struct Content {
    enum class Kind : std::uint8_t { Text, JsonText, Picture, Audio, Tensor, Example, Message, Binary };

    Kind kind = Kind::Binary;
    std::string_view name = "bytes";    ///< Such as "JPEG".
    std::string_view extension = "bin"; ///< For a file that holds it.
};

/// A picture or audio, by its first bytes; otherwise Binary. It is quick at any size.
Content mediaContent(std::string_view bytes);

Content contentOf(std::string_view bytes);

} // namespace tensorscope
