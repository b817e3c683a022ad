#include "model/formats/orbax/zarr_array.h"

#include "model/data/text.h"
#include "model/formats/orbax/zarr_metadata.h"
#include "model/formats/stored/grid_values.h"

namespace tensorscope {
namespace {

class ZarrChunks {
public:
    ZarrChunks(const ZarrArrayPlace& place, ZarrMetadata array)
        : m_store(place.store), m_prefix(place.metadataKey.substr(0, place.metadataKey.rfind('/') + 1)),
          m_array(std::move(array)), m_needsEveryChunk(place.hasEveryChunk || !m_array.fill)
    {
    }

    std::optional<StoredChunk> find(const Shape& position, const Progress& progress)
    {
        Shape ofKey = position;
        std::uint64_t inShard = 0;
        std::uint64_t chunksInShard = 1;
        for (std::size_t axis = 0; m_array.sharding && axis < position.size(); ++axis) {
            const std::int64_t along = m_array.sharding->shardShape[axis] / m_array.chunkShape[axis];
            ofKey[axis] = position[axis] / along;
            inShard = inShard * along + position[axis] % along;
            chunksInShard *= along;
        }
        const auto found = m_store->find(m_prefix + m_array.keyOf(ofKey));
        if (found == m_store->end())
            return absent();
        StoredChunk chunk{found->second.size, m_array.codecs, found->second.reader(progress)};
        if (!m_array.sharding)
            return chunk;

        const char* entry = indexOf(found->first, chunk, chunksInShard).data() + 16 * inShard;
        const auto start = load<std::uint64_t>(entry);
        const auto size = load<std::uint64_t>(entry + 8);
        if ((start & size) == std::numeric_limits<std::uint64_t>::max())
            return absent();
        if (start > chunk.size || size > chunk.size - start)
            throw Damage("the index of its shard leads outside the shard");
        return StoredChunk{size, m_array.codecs, [start, read = chunk.read](std::uint64_t offset, std::span<char> out) {
                               read(start + offset, out);
                           }};
    }

    /// What the keys alone show to be wrong, and the bytes under them.
    struct Inventory {
        std::uint64_t keys = 0;
        std::uint64_t bytes = 0;
        const StoredValue* defective = nullptr;
    };

    Inventory inventory() const
    {
        Inventory all;
        for (auto entry = m_store->lower_bound(m_prefix); entry != m_store->end() && entry->first.starts_with(m_prefix);
             ++entry) {
            if (std::string_view(entry->first).find_first_not_of("c./0123456789", m_prefix.size()) !=
                std::string_view::npos)
                continue;
            ++all.keys;
            all.bytes += entry->second.size;
            if (!entry->second.defect.empty())
                all.defective = &entry->second;
        }
        return all;
    }

    bool needsEveryChunk() const { return m_needsEveryChunk; }

private:
    std::optional<StoredChunk> absent() const
    {
        if (m_needsEveryChunk)
            throw Damage("it is missing");
        return std::nullopt;
    }

    /// An offset and a size for each chunk.
    const Buffer& indexOf(const std::string& key, const StoredChunk& shard, std::uint64_t chunks)
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto known = m_indexes.find(key); known != m_indexes.end())
            return known->second;
        const std::vector<ChunkCodec> codecs(m_array.sharding->hasIndexChecksum ? 1 : 0, ChunkCodec::Crc32c);
        const std::uint64_t size = 16 * chunks + 4 * codecs.size();
        if (size > shard.size)
            throw Damage("its shard is cut short");
        Buffer stored(size);
        shard.read(m_array.sharding->isIndexFirst ? 0 : shard.size - size, {stored.data(), stored.size()});
        return m_indexes.emplace(key, decodeChunk(std::move(stored), codecs, 16 * chunks, 1)).first->second;
    }

    std::shared_ptr<const KeyStore> m_store;
    std::string m_prefix;
    ZarrMetadata m_array;
    bool m_needsEveryChunk;
    std::mutex m_mutex;
    std::map<std::string, Buffer> m_indexes;
};

Shape stridesInChunk(const ZarrMetadata& array)
{
    Shape strides(array.shape.size());
    std::int64_t stride = 1;
    for (auto axis = array.axisOrder.rbegin(); axis != array.axisOrder.rend(); ++axis) {
        strides[*axis] = stride;
        stride *= array.chunkShape[*axis];
    }
    return strides;
}

} // namespace

void addZarrArray(TensorInfo tensor, const ZarrArrayPlace& place, AssembledTensors& tensors, const Progress& progress)
try {
    tensor.shape = {0};
    const std::optional<ZarrMetadata> array =
        ZarrMetadata::parse(place.store->at(place.metadataKey).readAll(16 * MiB, progress).view());
    if (!array)
        return;
    tensor.shape = array->shape;
    tensor.dtype = array->dtype;
    if (!array->unsupported.empty())
        return tensors.addUnsupported(tensor, array->unsupported);
    if (const std::string defect = gridDefect(array->dtype, array->shape, array->chunkShape); !defect.empty())
        throw Damage("{}", defect);

    const auto chunks = std::make_shared<ZarrChunks>(place, *array);
    const ZarrChunks::Inventory inventory = chunks->inventory();
    if (const StoredValue* value = inventory.defective)
        return tensors.addDefective(tensor, value->defect, value->path.empty() ? place.folder : value->path);
    const std::uint64_t expected =
        itemCount(gridShape(array->shape, array->sharding ? array->sharding->shardShape : array->chunkShape));
    if (chunks->needsEveryChunk() && inventory.keys < expected)
        throw Damage("only {} of its {} {} here", grouped(inventory.keys), counted(expected, "chunk"),
                     inventory.keys == 1 ? "is" : "are");

    const auto find = [chunks](const Shape& position, const Progress& own) { return chunks->find(position, own); };
    const Json details = {{"zarr_format", array->version}, {"stored_bytes", inventory.bytes}};
    tensors.draft().hasChecksums |= std::ranges::count(array->codecs, ChunkCodec::Crc32c) > 0;
    tensors.add(tensor, gridValues(array->dtype, array->shape,
                                   {place.folder, array->chunkShape, stridesInChunk(*array), array->isBigEndian,
                                    array->fill.value_or(""), find, details}));
} catch (const Damage& damage) {
    tensors.addDefective(tensor, damage.what(), place.folder);
}

} // namespace tensorscope
