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
#include "model/formats/tfrecord/shard_names.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

class Bundle final : public StoredTensorSet {
public:
    Bundle(const Path& prefix, Survey& survey) : m_prefix(prefix)
    {
        m_info = {.format = "tensor bundle", .path = withSuffix(prefix, ".index"), .kernelOrder = KernelOrder::HWIO};
        if (!survey.mayExist(m_info.path))
            throw Error(about(m_info.path),
                        "is missing, and the data files cannot be read without it. Copy it from where they came from.");
        const File& index = survey.open(m_info.path);
        m_info.files.push_back(index);
        if (!Table::hasMagic(index, survey.progress()))
            refuseForeignFile(index, survey.progress());
        readIndex(Table(index, survey.progress()), survey);
        nameTensors(m_info.tensors, readObjectGraph(survey.progress()),
                    [this](TensorId id) { return checksumOfValues(id).value_or(0); });
    }

    std::optional<OpaqueBytes> opaqueBytes(TensorId id, const Progress& progress) const override
    {
        const Storage& stored = storage(id);
        if (evidentProblem(id) || stored.pieces.size() != 1 || stored.bigEndian)
            return std::nullopt;
        const Piece& piece = stored.pieces.front();
        return OpaqueBytes{fileOf(piece).read(piece.offset, piece.size, progress), piece.crc.value_or(0)};
    }

private:
    struct DataShard {
        std::shared_ptr<const Path> path;
        std::optional<std::uint32_t> file;
        std::string failure;
        bool isMissing = false;
    };

    void readIndex(const Table& table, Survey& survey)
    {
        for (const Table::Block& block : table.blocks()) {
            try {
                table.readBlock(
                    block, [&](const std::string& key, std::string_view value) { readEntry(key, value, survey); },
                    survey.progress());
            } catch (const Damage& damage) {
                const std::string before =
                    m_info.tensors.empty() ? "the first" : "those after \"" + m_info.tensors.back().name + "\"";
                m_info.problems.push_back(
                    {.file = m_info.path,
                     .offset = block.offset,
                     .message = fmt::format("{}, so the tensors that it lists are lost: {}", damage.what(), before)});
                if (m_header.num_shards() == 0)
                    guessShardCount(survey);
            }
        }
    }

    /// For when the block with the header is lost.
    void guessShardCount(Survey& survey)
    {
        const std::string stem = m_prefix.filename().string() + ".data-00000-of-";
        for (const Path& file : survey.filesIn(folderOf(m_prefix))) {
            const std::string name = file.filename();
            if (int count = 0; name.starts_with(stem) && absl::SimpleAtoi(name.substr(stem.size()), &count))
                m_header.set_num_shards(count);
        }
    }

    void readEntry(const std::string& key, std::string_view value, Survey& survey)
    {
        if (key.empty()) {
            readHeader(value);
            return noteMissingShards(survey);
        }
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
            addPiece(stored, wholeBox(tensor.shape), m_entry, survey);
        for (const tensorflow::TensorSliceProto& slice : m_entry.slices()) {
            if (const auto found = m_slices.find(sliceKey(key, slice)); found != m_slices.end())
                addPiece(stored, sliceBox(slice, tensor.shape), found->second, survey);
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

    /// A partial download is told once, not for each of its tensors.
    void noteMissingShards(Survey& survey)
    {
        const auto total = static_cast<std::uint64_t>(std::max(m_header.num_shards(), 0));
        std::vector<Path> missing;
        for (int shard = 0; shard < std::min(m_header.num_shards(), 100'000); ++shard) {
            if (const Path path = bundleDataPath(m_prefix, shard, m_header.num_shards()); !survey.mayExist(path))
                missing.push_back(path);
        }
        if (missing.size() < 2)
            return;
        m_partialDownload = m_info.problems.size();
        m_info.problems.push_back(missingShardsProblem(missing, total - missing.size(), total));
    }

    void addPiece(Storage& stored, Box place, const tensorflow::BundleEntryProto& entry, Survey& survey)
    {
        const DataShard& shard = dataShard(entry.shard_id(), survey);
        stored.pieces.push_back({std::move(place), shard.file, static_cast<std::uint64_t>(entry.offset()),
                                 static_cast<std::uint64_t>(entry.size()), entry.crc32c()});
        if (shard.file || entry.size() == 0)
            return;
        stored.defect = shard.failure;
        stored.defectiveFile = shard.path;
        if (shard.isMissing)
            stored.lostTo = m_partialDownload;
    }

    const DataShard& dataShard(int number, Survey& survey)
    {
        DataShard& shard = m_shards[number];
        if (shard.path)
            return shard;
        shard.path = std::make_shared<Path>(bundleDataPath(m_prefix, number, m_header.num_shards()));
        m_info.otherInputs.push_back(*shard.path);
        shard.isMissing = !survey.mayExist(*shard.path);
        shard.failure = "this data file is missing. Copy it from where the index came from.";
        if (shard.isMissing)
            return shard;
        try {
            m_info.files.push_back(survey.open(*shard.path));
        } catch (const Error& error) {
            shard.failure = error.reason();
            return shard;
        }
        refuseLfsPointer(m_info.files.back());
        shard.file = static_cast<std::uint32_t>(m_info.files.size() - 1);
        return shard;
    }

    std::string readObjectGraph(const Progress& progress) const
    {
        const auto found = std::ranges::find(m_info.tensors, objectGraphKey, &TensorInfo::name);
        if (found == m_info.tensors.end() || found->dtype != DType::String || found->items() != 1)
            return {};
        try {
            return std::string(
                read(found - m_info.tensors.begin(), wholeBox(found->shape), progress).values.strings().front());
        } catch (const Damage&) {
            return {}; // Checking the tensors reports it. Their keys still say much.
        }
    }

    Array decode(TensorId id, const Piece& piece, const Progress& progress) const override
    {
        const StoredStrings stored{std::make_shared<Buffer>(fileOf(piece).read(piece.offset, piece.size, progress)),
                                   shapeOf(piece.place), piece.crc.value_or(0), storage(id).bigEndian};
        return tensor(id).dtype == DType::String ? decodeBundleStrings(stored) : decodeBundleVariants(stored);
    }

    Path m_prefix;
    tensorflow::BundleHeaderProto m_header;
    tensorflow::BundleEntryProto m_entry;
    absl::flat_hash_map<std::string, tensorflow::BundleEntryProto> m_slices;
    std::map<int, DataShard> m_shards;
    std::optional<std::size_t> m_partialDownload;
};

} // namespace

Path bundleDataPath(const Path& prefix, int shard, int shardCount)
{
    return withSuffix(prefix, fmt::format(".data-{:05}-of-{:05}", shard, shardCount));
}

TensorSetPtr openBundle(const Path& prefix, Survey& survey, const std::function<void(TensorSetInfo&)>& addToInfo)
{
    const auto bundle = std::make_shared<Bundle>(prefix, survey);
    if (addToInfo)
        addToInfo(bundle->draft());
    return bundle;
}

} // namespace tensorscope
