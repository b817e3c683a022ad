#include "model/formats/gguf/gguf_header.h"

#include "model/data/notation.h"
#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/io/byte_cursor.h"

namespace tensorscope {
namespace {

class GgufParser {
public:
    GgufParser(const File& file, const Progress& progress) : m_cursor(file, progress) {}

    GgufHeader parse()
    {
        m_cursor.skip(4);
        m_version = m_cursor.take<std::uint32_t>();
        m_header.isBigEndian = (m_version & 0xffff) == 0;
        if (m_header.isBigEndian)
            m_version = __builtin_bswap32(m_version);
        if (m_version < 1 || m_version > 3)
            throw PastLimit("its version {} is unsupported", m_version);
        m_header.metadata["version"] = m_version;
        const std::uint64_t tensors = takeCount();
        const std::uint64_t entries = takeCount();
        constexpr std::uint64_t mostEntries = 10'000;
        m_cursor.require(tensors, 16);
        if (entries > mostEntries)
            throw Damage("it claims more than the limit of {} entries of metadata", grouped(mostEntries));
        for (std::uint64_t i = 0; i < entries; ++i)
            takeEntry();
        for (std::uint64_t i = 0; i < tensors; ++i)
            takeTensor();

        const Json stated = m_header.metadata.value("general.alignment", Json(32));
        const std::uint64_t alignment = stated.is_number_integer() ? stated.get<std::uint32_t>() : 0;
        if (alignment == 0)
            throw Damage("its alignment is impossible");
        m_header.dataStart = (m_cursor.position() + alignment - 1) / alignment * alignment;
        return std::move(m_header);
    }

private:
    static constexpr std::uint32_t stringType = 8;
    static constexpr std::uint32_t arrayType = 9;

    template <typename T>
    T take()
    {
        auto bytes = m_cursor.take<std::array<char, sizeof(T)>>();
        if (m_header.isBigEndian)
            std::ranges::reverse(bytes);
        return load<T>(bytes.data());
    }

    std::uint64_t takeCount() { return m_version == 1 ? take<std::uint32_t>() : take<std::uint64_t>(); }

    std::string_view takeString()
    {
        const std::uint64_t size = takeCount();
        if (size > 256 * MiB)
            throw Damage("the size of a text before offset {} is impossible", m_cursor.position());
        return m_cursor.take(size);
    }

    void takeEntry()
    {
        const std::string key = nameText(takeString());
        const auto type = take<std::uint32_t>();
        if (key != "tokenizer.ggml.tokens" || type != arrayType) {
            m_header.metadata[key] = takeValue(type, 0);
            return;
        }
        if (take<std::uint32_t>() != stringType)
            throw Damage("its tokens are not text");
        for (std::uint64_t left = takeCount(); left > 0; --left)
            m_header.tokens.emplace_back(takeString());
    }

    Json takeValue(std::uint32_t type, int depth)
    {
        switch (type) {
        case 0: return take<std::uint8_t>();
        case 1: return take<std::int8_t>();
        case 2: return take<std::uint16_t>();
        case 3: return take<std::int16_t>();
        case 4: return take<std::uint32_t>();
        case 5: return take<std::int32_t>();
        case 6: return notation::numberJson(take<float>(), DType::Float32);
        case 7: return take<std::uint8_t>() != 0;
        case stringType: return nameText(takeString());
        case arrayType: return takeArray(depth + 1);
        case 10: return take<std::uint64_t>();
        case 11: return take<std::int64_t>();
        case 12: return notation::numberJson(take<double>(), DType::Float64);
        default: throw Damage("its metadata has a value of the unknown type {}", type);
        }
    }

    /// Scores and merges are as many as the tokens, and their start shows what they are.
    Json takeArray(int depth)
    {
        constexpr std::uint64_t mostWhole = 1000;
        constexpr std::uint64_t shownOfLong = 20;
        constexpr std::array<std::uint64_t, 13> widths = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
        const auto type = take<std::uint32_t>();
        const std::uint64_t count = takeCount();
        m_cursor.require(count);
        if (depth > 100)
            throw PastLimit("its metadata is nested more than the limit of 100 deep");
        Json items = Json::array();
        const std::uint64_t shown = count <= mostWhole ? count : shownOfLong;
        while (items.size() < shown)
            items.push_back(takeValue(type, depth));
        if (shown == count)
            return items;
        for (std::uint64_t i = shown; i < count && type == arrayType; ++i)
            takeArray(depth + 1);
        for (std::uint64_t i = shown; i < count && type == stringType; ++i)
            m_cursor.skip(takeCount());
        m_cursor.skip((count - shown) * widths.at(type));
        return {{"count", count}, {"first", std::move(items)}};
    }

    void takeTensor()
    {
        GgufHeader::Tensor tensor{std::string(takeString())};
        const auto rank = take<std::uint32_t>();
        if (rank > maxRank)
            throw Damage("a tensor before offset {} claims {} axes", m_cursor.position(), rank);
        for (std::uint32_t axis = 0; axis < rank; ++axis)
            tensor.shape.insert(tensor.shape.begin(), static_cast<std::int64_t>(takeCount()));
        tensor.type = take<std::uint32_t>();
        tensor.offset = take<std::uint64_t>();
        m_header.tensors.push_back(std::move(tensor));
    }

    ByteCursor m_cursor;
    std::uint32_t m_version = 0;
    GgufHeader m_header;
};

} // namespace

bool startsAsGguf(const File& file)
{
    // The version follows, as a small number in either byte order.
    return file.head().starts_with("GGUF") && file.head().substr(4).find(std::string_view("\0\0", 2)) <= 1;
}

GgufHeader GgufHeader::read(const File& file, const Progress& progress)
try {
    if (!startsAsGguf(file)) {
        refuseForeignFile(file, progress);
        throw Error(about(file.path()), "does not start as a GGUF file does. Download it again.");
    }
    return GgufParser(file, progress).parse();
} catch (const PastLimit& limit) {
    throw Error(about(file.path()), "is not read: {}.", limit.what());
} catch (const Damage& damage) {
    throw Error(about(file.path()), "its header cannot be read: {}. Download it again.", damage.what());
}

} // namespace tensorscope
