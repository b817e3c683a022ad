#include "model/formats/stored/grid_values.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/stored/chunk_cache.h"

namespace tensorscope {
namespace {

/// The chunks along one axis that an extent has an item in.
std::vector<std::int64_t> chunksTouched(Extent extent, std::int64_t chunkSize)
{
    if (extent.step < 0)
        extent = {extent.at(extent.count - 1), extent.count, -extent.step};
    std::vector<std::int64_t> chunks;
    for (std::int64_t item = 0; item < extent.count;) {
        chunks.push_back(extent.at(item) / chunkSize);
        item = ((chunks.back() + 1) * chunkSize - 1 - extent.start) / extent.step + 1;
    }
    return chunks;
}

class GridValues final : public ValueSource {
public:
    GridValues(DType itemType, Shape sizes, GridLayout layout)
        : ValueSource(itemType, std::move(sizes)), m_layout(std::move(layout))
    {
        m_layout.fill.resize(widthOf(dtype));
    }

    std::string defect() const override { return gridDefect(dtype, shape, m_layout.chunkShape); }

    Array read(const Box& box, const Progress& progress) const override
    {
        Buffer items(itemCount(shapeOf(box)) * widthOf(dtype));
        forEachChunk(box, progress, [&](const Shape& position, const std::optional<StoredChunk>& stored) {
            StoredBlock block{.itemWidth = widthOf(dtype), .strides = m_layout.strides};
            for (std::size_t axis = 0; axis < shape.size(); ++axis)
                block.place.push_back({position[axis] * m_layout.chunkShape[axis], m_layout.chunkShape[axis]});
            Array decoded;
            if (!stored) {
                block.read = [this](std::uint64_t, std::span<char> out) { fill(out); };
            } else if (stored->codecs.empty()) {
                block.read = stored->read;
            } else {
                decoded = decode(position, *stored);
                block.read = [&decoded](std::uint64_t offset, std::span<char> out) {
                    std::memcpy(out.data(), decoded.values.data + offset, out.size());
                };
            }
            gather(block, box, items.data());
        });
        if (m_layout.bigEndian)
            swapByteOrder(dtype, {items.data(), items.size()});
        return Array::owning(dtype, shapeOf(box), std::move(items));
    }

    void check(const Box& box, Progress& progress) const override
    {
        forEachChunk(box, progress, [&](const Shape& position, const std::optional<StoredChunk>& stored) {
            if (!stored || stored->codecs.empty() || m_cache.hasDecoded(numberOf(position)))
                return;
            decode(position, *stored);
            progress.advance(bytesOfChunk());
        });
    }

    std::shared_ptr<const void> beginPass() const override { return m_cache.beginPass(); }

    Json details() const override
    {
        Json json = {{"chunk_shape", std::vector(m_layout.chunkShape.begin(), m_layout.chunkShape.end())}};
        json.update(m_layout.details);
        return json;
    }

    Path file() const override { return m_layout.file; }

private:
    template <typename Visit>
    void forEachChunk(const Box& box, const Progress& progress, Visit visit) const
    {
        if (itemCount(shapeOf(box)) == 0)
            return;
        std::vector<std::vector<std::int64_t>> touched;
        Shape counts;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            counts.push_back(std::ssize(touched.emplace_back(chunksTouched(box[axis], m_layout.chunkShape[axis]))));
        for (std::uint64_t i = 0, count = itemCount(counts); i < count; ++i) {
            progress.throwIfCancelled();
            Shape position = unravel(i, counts);
            for (std::size_t axis = 0; axis < box.size(); ++axis)
                position[axis] = touched[axis][position[axis]];
            try {
                const std::optional<StoredChunk> stored = m_layout.find(position, progress);
                if (stored && stored->codecs.empty() && stored->size != bytesOfChunk())
                    throw Damage("it has {}, and should have {}", counted(stored->size, "byte"),
                                 grouped(bytesOfChunk()));
                visit(position, stored);
            } catch (const Damage& damage) {
                throw Damage("its chunk {}: {}", shapeText(position), damage.what());
            }
        }
    }

    Array decode(const Shape& position, const StoredChunk& stored) const
    {
        return m_cache.get(numberOf(position), position.empty() ? 0 : position.front(), [&] {
            if (stored.size > 2 * bytesOfChunk() + MiB)
                throw Damage("its size of {} is impossible", counted(stored.size, "byte"));
            Buffer bytes(stored.size);
            stored.read(0, {bytes.data(), bytes.size()});
            return Array::owning(dtype, m_layout.chunkShape,
                                 decodeChunk(std::move(bytes), stored.codecs, bytesOfChunk(), widthOf(dtype)));
        });
    }

    void fill(std::span<char> out) const
    {
        for (std::size_t offset = 0; offset < out.size(); offset += m_layout.fill.size())
            m_layout.fill.copy(&out[offset], m_layout.fill.size());
    }

    std::uint64_t numberOf(const Shape& position) const
    {
        const Shape grid = gridShape(shape, m_layout.chunkShape);
        std::uint64_t number = 0;
        for (std::size_t axis = 0; axis < grid.size(); ++axis)
            number = number * grid[axis] + position[axis];
        return number;
    }

    std::uint64_t bytesOfChunk() const { return itemCount(m_layout.chunkShape) * widthOf(dtype); }

    GridLayout m_layout;
    mutable ChunkCache m_cache;
};

class DecodedValues final : public ValueSource {
public:
    DecodedValues(DType itemType, Shape sizes, Path file, std::function<Array(const Progress&)> decode)
        : ValueSource(itemType, std::move(sizes)), m_file(std::move(file)), m_decode(std::move(decode))
    {
    }

    Array read(const Box& box, const Progress& progress) const override { return cutBox(whole(progress), box); }
    void check(const Box& /*box*/, Progress& progress) const override
    {
        if (!m_cache.hasDecoded(0))
            whole(progress);
    }
    std::shared_ptr<const void> beginPass() const override { return m_cache.beginPass(); }
    Path file() const override { return m_file; }

private:
    Array whole(const Progress& progress) const
    {
        return m_cache.get(0, 0, [&] {
            Array array = m_decode(progress);
            if (array.dtype() != dtype || array.values.size != itemCount(shape))
                throw Damage("it has {}, which does not fit {} {}", counted(array.values.size, "value"),
                             dtypeName(dtype), shapeText(shape));
            array.layout.shape = shape;
            return array;
        });
    }

    Path m_file;
    std::function<Array(const Progress&)> m_decode;
    mutable ChunkCache m_cache;
};

} // namespace

ValueSourcePtr gridValues(DType dtype, Shape shape, GridLayout layout)
{
    return std::make_shared<GridValues>(dtype, std::move(shape), std::move(layout));
}

Shape gridShape(const Shape& shape, const Shape& chunkShape)
{
    Shape grid;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        grid.push_back(shape[axis] == 0 ? 0 : (shape[axis] - 1) / chunkShape[axis] + 1);
    return grid;
}

std::string gridDefect(DType dtype, const Shape& shape, const Shape& chunkShape)
{
    const std::uint64_t items = checkedItemCount(chunkShape).value_or(0);
    if (chunkShape.size() != shape.size() || items == 0 || !checkedItemCount(shape))
        return fmt::format("chunks of {} do not fit its shape", printable(shapeText(chunkShape), 200));
    if (items > maxChunkBytes / widthOf(dtype))
        return fmt::format("its chunks are past the limit of {} GiB", maxChunkBytes / GiB);
    if (itemCount(gridShape(shape, chunkShape)) > maxChunksOfTensor)
        return fmt::format("it has more than the limit of {} chunks", grouped(maxChunksOfTensor));
    return {};
}

ValueSourcePtr decodedValues(DType dtype, Shape shape, Path file, std::function<Array(const Progress&)> decode)
{
    return std::make_shared<DecodedValues>(dtype, std::move(shape), std::move(file), std::move(decode));
}

} // namespace tensorscope
