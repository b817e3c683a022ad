#include "model/formats/stored/flat_values.h"

#include "model/data/numbers.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

class FlatValues final : public ValueSource {
public:
    FlatValues(DType itemType, Shape sizes, FlatLayout layout)
        : ValueSource(itemType, std::move(sizes)), m_layout(std::move(layout))
    {
    }

    std::string defect() const override
    {
        // Strides of 0 let a few bytes stand for any number of items.
        constexpr std::uint64_t mostRepeated = 256 * MiB;
        const std::optional<std::uint64_t> size = storedSize();
        if (!size)
            return fmt::format("its strides {} are impossible", printable(shapeText(m_layout.strides), 200));
        if (!m_layout.strides.empty() && itemCount(shape) * widthOf(dtype) > std::max(*size, mostRepeated))
            return fmt::format("it repeats its values to fill more than the limit of {}", humanSize(mostRepeated));
        if (m_layout.end && *size > 0 && (m_layout.offset > *m_layout.end || *size > *m_layout.end - m_layout.offset))
            return fmt::format("its stored bytes are too few for {} {}", dtypeName(dtype), shapeText(shape));
        return m_layout.bytes->shortfall(m_layout.offset, *size);
    }

    Array read(const Box& box, const Progress& progress) const override
    {
        const auto readStored = [&](std::uint64_t offset, std::span<char> out) {
            m_layout.bytes->read(m_layout.offset + offset, out, progress);
        };
        StoredBlock block{wholeBox(shape), widthOf(dtype), Order::RowMajor, readStored, m_layout.strides};
        if (m_layout.hasPackedNibbles)
            block.read = [&](std::uint64_t first, std::span<char> out) { unpackNibbles(first, out, readStored); };
        Buffer items(itemCount(shapeOf(box)) * widthOf(dtype));
        if (!items.empty())
            gather(block, box, items.data());
        if (m_layout.bigEndian)
            swapByteOrder(dtype, {items.data(), items.size()});
        return Array::owning(dtype, shapeOf(box), std::move(items));
    }

    void check(const Box& box, Progress& progress) const override
    {
        if (m_layout.ownsChecksum && itemCount(shapeOf(box)) == itemCount(shape))
            m_layout.bytes->check(progress);
    }

    std::uint64_t chunkBytes() const override
    {
        // Rows that are not stored together take a read for each column, which only a large box repays.
        return std::ranges::is_sorted(m_layout.strides, std::greater()) ? ValueSource::chunkBytes() : 16 * MiB;
    }

    Json details() const override
    {
        Json json = placeJson(*m_layout.bytes, m_layout.offset, storedSize().value_or(0));
        if (!m_layout.strides.empty())
            json["strides"] = std::vector(m_layout.strides.begin(), m_layout.strides.end());
        return json;
    }

    Path file() const override { return m_layout.bytes->file().path(); }

private:
    /// From the first byte to the last.
    std::optional<std::uint64_t> storedSize() const
    {
        const std::uint64_t items = itemCount(shape);
        if (m_layout.hasPackedNibbles)
            return (items + 1) / 2;
        if (m_layout.strides.empty() || items == 0)
            return items * widthOf(dtype);
        constexpr std::int64_t farthest = std::int64_t{1} << 50;
        std::int64_t last = 0;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const std::int64_t stride = m_layout.strides[axis];
            if (stride < 0 || stride > farthest / shape[axis])
                return std::nullopt;
            last += (shape[axis] - 1) * stride;
        }
        return (last + 1) * widthOf(dtype);
    }

    FlatLayout m_layout;
};

} // namespace

ValueSourcePtr flatValues(DType dtype, Shape shape, FlatLayout layout)
{
    return std::make_shared<FlatValues>(dtype, std::move(shape), std::move(layout));
}

void unpackNibbles(std::uint64_t first, std::span<char> out,
                   const std::function<void(std::uint64_t, std::span<char>)>& readPacked)
{
    const std::size_t skipped = first % 2;
    std::string packed((skipped + out.size() + 1) / 2, '\0');
    readPacked(first / 2, packed);
    for (std::size_t i = skipped; i < skipped + out.size(); ++i)
        out[i - skipped] = static_cast<char>(packed[i / 2] >> (i % 2 * 4) & 15);
}

Json placeJson(const StoredBytes& bytes, std::uint64_t offset, std::uint64_t size)
{
    Json json = {{"file", nameText(bytes.file().name())}};
    if (const std::optional<std::uint64_t> place = bytes.placeOf(offset))
        json["offset"] = *place;
    json["size"] = size;
    return json;
}

} // namespace tensorscope
