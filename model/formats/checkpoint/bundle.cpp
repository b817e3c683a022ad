#include "model/formats/checkpoint/bundle.h"

#include "model/data/text.h"
#include "model/formats/checkpoint/bundle_strings.h"
#include "model/formats/checkpoint/slices.h"
#include "model/formats/checkpoint/table.h"
#include "model/formats/checkpoint/tensor_names.h"
#include "model/formats/foreign_files.h"
#include "model/formats/messages/message_json.h"
#include "model/formats/stored/stored_tensors.h"
#include "model/formats/tensor_proto/tensor_proto.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

class Bundle final : public StoredTensorSet {
public:
    explicit Bundle(const Path& prefix) : m_prefix(prefix)
    {
        m_info = {.format = "tensor bundle", .path = withSuffix(prefix, ".index")};
        if (!mayExist(m_info.path))
            throw Error(
                "{}: is missing, and the data files cannot be read without it. Copy it from where they came from.",
                m_info.path.string());
        const File& index = m_info.files.emplace_back(m_info.path);
        if (const auto explanation = Table::hasMagic(index) ? std::nullopt : explainForeignFile(index))
            throw Error("{}: {}", m_info.path.string(), *explanation);
        readIndex(Table(index));
        if (m_info.files.size() == 1 && !m_shards.empty() && m_shards.begin()->second.isMissing)
            throw Error(
                "{}: {}", m_shards.begin()->second.path->string(),
                "is missing: the index has no data beside it. Copy the .data files from where the index came from.");
        nameTensors(m_info.tensors, readObjectGraph(),
                    [this](TensorId id) { return checksumOfValues(id).value_or(0); });
    }

    std::optional<OpaqueBytes> opaqueBytes(TensorId id) const override
    {
        const Storage& stored = storage(id);
        if (!stored.defect.empty() || stored.pieces.size() != 1 || stored.bigEndian)
            return std::nullopt;
        const Piece& piece = stored.pieces.front();
        return OpaqueBytes{fileOf(piece).read(piece.offset, piece.size), piece.crc.value_or(0)};
    }

private:
    struct DataShard {
        std::shared_ptr<const Path> path;
        std::optional<std::uint32_t> file;
        std::string failure;
        bool isMissing = false;
    };

    void readIndex(const Table& table)
    {
        for (const Table::Block& block : table.blocks()) {
            try {
                table.readBlock(block,
                                [this](const std::string& key, std::string_view value) { readEntry(key, value); });
            } catch (const Damage& damage) {
                const std::string before =
                    m_info.tensors.empty() ? "the first" : "those after \"" + m_info.tensors.back().name + "\"";
                m_info.problems.push_back(
                    {.file = m_info.path,
                     .offset = block.offset,
                     .message = fmt::format("{}, so the tensors that it lists are lost: {}", damage.what(), before)});
                if (m_header.num_shards() == 0)
                    guessShardCount();
            }
        }
    }

    /// For when the block with the header is lost.
    void guessShardCount()
    {
        const std::string stem = m_prefix.filename().string() + ".data-00000-of-";
        for (const Path& file : listFolder(folderOf(m_prefix)).files) {
            const std::string name = file.filename();
            if (int count = 0; name.starts_with(stem) && absl::SimpleAtoi(name.substr(stem.size()), &count))
                m_header.set_num_shards(count);
        }
    }

    void readEntry(const std::string& key, std::string_view value)
    {
        if (key.empty())
            return readHeader(value);
        if (!parseMessage(value, m_entry))
            throw Damage("an entry of the index is malformed");
        if (key.front() == '\0') {
            m_slices[key] = m_entry; // These keys sort before all names.
            return;
        }
        TensorInfo tensor{.name = key, .dtype = dtypeFromNumber(m_entry.dtype())};
        for (const auto& dimension : m_entry.shape().dim())
            tensor.shape.push_back(dimension.size());
        Storage stored{.bigEndian = m_header.endianness() == tensorflow::BundleHeaderProto::BIG,
                       .encoded = tensor.dtype == DType::String || tensor.dtype == DType::Variant};
        if (m_entry.slices().empty())
            addPiece(stored, wholeBox(tensor.shape), m_entry);
        for (const tensorflow::TensorSliceProto& slice : m_entry.slices()) {
            if (const auto found = m_slices.find(sliceKey(key, slice)); found != m_slices.end())
                addPiece(stored, sliceBox(slice, tensor.shape), found->second);
            else
                stored.defect = "the index lacks one of its slices";
        }
        add(std::move(tensor), std::move(stored));
    }

    void readHeader(std::string_view value)
    {
        constexpr int ourVersion = 1;
        if (!parseMessage(value, m_header))
            throw Damage("the header is malformed");
        const tensorflow::VersionDef& version = m_header.version();
        if (version.min_consumer() > ourVersion || std::ranges::count(version.bad_consumers(), ourVersion) > 0)
            throw Error(
                "{}: is in version {} of the format, which is newer than this Tensorscope reads. Look for an update.",
                m_info.path.string(), std::max(version.producer(), version.min_consumer()));
        m_info.metadata["header"] = messageJson(m_header);
        m_info.metadata["header"]["endianness"] = tensorflow::BundleHeaderProto::Endianness_Name(m_header.endianness());
    }

    void addPiece(Storage& stored, Box place, const tensorflow::BundleEntryProto& entry)
    {
        const DataShard& shard = dataShard(entry.shard_id());
        stored.pieces.push_back({std::move(place), shard.file, static_cast<std::uint64_t>(entry.offset()),
                                 static_cast<std::uint64_t>(entry.size()), entry.crc32c()});
        if (!shard.file && entry.size() != 0) {
            stored.defect = shard.failure;
            stored.defectiveFile = shard.path;
        }
    }

    const DataShard& dataShard(int number)
    {
        DataShard& shard = m_shards[number];
        if (shard.path)
            return shard;
        shard.path = std::make_shared<Path>(bundleDataPath(m_prefix, number, m_header.num_shards()));
        m_info.otherInputs.push_back(*shard.path);
        shard.isMissing = !mayExist(*shard.path);
        shard.failure = "this data file is missing. Copy it from where the index came from.";
        if (shard.isMissing)
            return shard;
        const File file(*shard.path);
        refuseLfsPointer(file);
        shard.file = static_cast<std::uint32_t>(m_info.files.size());
        m_info.files.push_back(file);
        return shard;
    }

    std::string readObjectGraph() const
    {
        const auto found = std::ranges::find(m_info.tensors, objectGraphKey, &TensorInfo::name);
        if (found == m_info.tensors.end() || found->dtype != DType::String || found->items() != 1)
            return {};
        try {
            return std::string(read(found - m_info.tensors.begin(), wholeBox(found->shape)).values.strings().front());
        } catch (const Damage&) {
            return {}; // Checking the tensors reports it. Their keys still say much.
        }
    }

    Array decode(TensorId id, const Piece& piece) const override
    {
        const StoredStrings stored{std::make_shared<Buffer>(fileOf(piece).read(piece.offset, piece.size)),
                                   shapeOf(piece.place), piece.crc.value_or(0), storage(id).bigEndian};
        return tensor(id).dtype == DType::String ? decodeBundleStrings(stored) : decodeBundleVariants(stored);
    }

    Path m_prefix;
    tensorflow::BundleHeaderProto m_header;
    tensorflow::BundleEntryProto m_entry;
    absl::flat_hash_map<std::string, tensorflow::BundleEntryProto> m_slices;
    std::map<int, DataShard> m_shards;
};

} // namespace

Path bundleDataPath(const Path& prefix, int shard, int shardCount)
{
    return withSuffix(prefix, fmt::format(".data-{:05}-of-{:05}", shard, shardCount));
}

TensorSetPtr openBundle(const Path& prefix)
{
    return std::make_shared<Bundle>(prefix);
}

} // namespace tensorscope
