#include "model/formats/checkpoint/slices.h"

namespace tensorscope {
namespace {

/// TensorFlow's order-preserving code: n big-endian bytes that hold 7n bits, with their top n bits inverted.
void appendSignedCode(std::string& key, std::int64_t value)
{
    const int size = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value))) / 7 + 1;
    const auto marker = ((static_cast<unsigned __int128>(1) << size) - 1) << (7 * size);
    const auto code = static_cast<unsigned __int128>(static_cast<__int128>(value)) ^ marker;
    for (int byte = size - 1; byte >= 0; --byte)
        key += static_cast<char>(code >> (8 * byte));
}

} // namespace

std::string sliceKey(std::string_view name, const tensorflow::TensorSliceProto& slice)
{
    std::string key(1, '\0');
    for (const char byte : name) {
        key += byte;
        if (byte == '\0' || byte == '\xff')
            key += static_cast<char>(~byte);
    }
    key += {'\0', '\1'};
    key += slice.extent().empty() ? std::string(1, '\0') : std::string{'\1', static_cast<char>(slice.extent_size())};
    for (const auto& extent : slice.extent()) {
        appendSignedCode(key, extent.start());
        appendSignedCode(key, extent.has_length() ? extent.length() : -1);
    }
    return key;
}

Box sliceBox(const tensorflow::TensorSliceProto& slice, const Shape& shape)
{
    Box box;
    for (const auto& extent : slice.extent()) {
        const std::int64_t whole = box.size() < shape.size() ? shape[box.size()] : 0;
        box.push_back({extent.start(), extent.has_length() ? extent.length() : whole});
    }
    return box;
}

} // namespace tensorscope
