#pragma once

#include "model/io/buffer.h"

#include <functional>
#include <memory>
#include <optional>

struct z_stream_s;

namespace tensorscope {

/// Inflates one deflate stream that has to be whole, unlike those of deflate.h, which are read past damage.
class Inflater {
public:
    enum class Wrapper : std::uint8_t { None, Zlib, Gzip };

    /// `input` gives the next compressed bytes, under 4 GiB at a time.
    Inflater(Wrapper wrapper, std::function<std::string_view()> input);
    ~Inflater();

    /// Short only at the end of the stream. Throws Damage.
    Buffer read(std::size_t count);

private:
    std::function<std::string_view()> m_input;
    std::unique_ptr<z_stream_s> m_stream;
};

/// zlib's format, as TFDS uses it for single values. Nothing if it is corrupt or would pass `limit`.
std::optional<Buffer> inflateZlib(std::string_view compressed, std::size_t limit);

} // namespace tensorscope
