#include "model/formats/safetensors/safetensors.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/framing/frame.h"
#include "model/formats/stored/stored_tensors.h"
#include "model/formats/tfrecord/shard_names.h"
#include "model/io/text_file.h"

#include <absl/container/flat_hash_set.h>

namespace tensorscope {
namespace {

constexpr std::uint64_t largestHeader = 100'000'000;
constexpr std::string_view indexSuffix = ".safetensors.index.json";

constexpr auto safetensorsTypes = std::to_array<std::pair<DType, std::string_view>>({
    {DType::Bool, "BOOL"},
    {DType::UInt8, "U8"},
    {DType::Int8, "I8"},
    {DType::UInt16, "U16"},
    {DType::Int16, "I16"},
    {DType::UInt32, "U32"},
    {DType::Int32, "I32"},
    {DType::UInt64, "U64"},
    {DType::Int64, "I64"},
    {DType::Float16, "F16"},
    {DType::BFloat16, "BF16"},
    {DType::Float32, "F32"},
    {DType::Float64, "F64"},
    {DType::Complex64, "C64"},
    {DType::Float8E5M2, "F8_E5M2"},
    {DType::Float8E4M3Fn, "F8_E4M3"},
    {DType::Float8E4M3Fnuz, "F8_E4M3FNUZ"},
    {DType::Float8E5M2Fnuz, "F8_E5M2FNUZ"},
    {DType::Float8E8M0Fnu, "F8_E8M0"},
    {DType::Float4E2M1Fn, "F4"},
});

bool startsAsSafetensors(const File& file)
{
    const std::string_view head = file.head();
    const bool isRecordFile = head.size() >= frameHeaderBytes && isFrameHeader(head.data());
    return head.size() >= 10 && load<std::uint64_t>(head.data()) <= largestHeader && head[8] == '{' &&
           std::string_view("\"} \n\r\t").find(head[9]) != std::string_view::npos && !isRecordFile;
}

/// For each shard, the tensors that the index says are in it.
using WeightMap = std::map<Path, std::vector<std::string>>;

class Safetensors final : public StoredTensorSet {
public:
    Safetensors(const Path& path, Survey& survey)
    {
        m_info = {.format = "safetensors", .path = path, .otherInputs = {path}, .hasChecksums = false};
        addFile(survey.open(path), survey.progress());
    }

    Safetensors(const Path& index, const WeightMap& shards, Json metadata, Survey& survey)
    {
        m_info = {.format = "safetensors",
                  .path = index,
                  .otherInputs = {index},
                  .metadata = std::move(metadata),
                  .hasChecksums = false};
        std::vector<Path> missing;
        for (const auto& [shard, names] : shards) {
            if (!survey.mayExist(shard))
                missing.push_back(shard);
        }
        if (!missing.empty())
            m_info.problems.push_back(missingShardsProblem(missing, shards.size() - missing.size(), shards.size()));
        for (const auto& [shard, names] : shards) {
            if (survey.mayExist(shard))
                addShard(shard, names, survey);
            else
                addLost(names, {.lostTo = 0});
        }
    }

private:
    void addShard(const Path& shard, const std::vector<std::string>& listed, Survey& survey)
    {
        m_info.otherInputs.push_back(shard);
        try {
            addFile(survey.open(shard), survey.progress());
        } catch (const Error& error) {
            m_info.problems.push_back(Problem::of(error, shard));
            return addLost(listed, {.lostTo = m_info.problems.size() - 1});
        }
        addLost(listed, {.defect = "the index lists it in this shard, which does not hold it",
                         .defectiveFile = std::make_shared<Path>(shard)});
    }

    /// The index knows only their names.
    void addLost(const std::vector<std::string>& names, const Storage& storage)
    {
        for (const std::string& name : names) {
            if (m_names.insert(name).second)
                add({.name = name, .shape = {0}}, storage);
        }
    }

    void addFile(const File& file, const Progress& progress)
    try {
        if (!startsAsSafetensors(file)) {
            refuseForeignFile(file, progress);
            throw Error(about(file.path()), "does not start as a safetensors file does. Download it again.");
        }
        const auto size = load<std::uint64_t>(file.head().data());
        const SortedJson header = parseJson<SortedJson>(file.read(8, size, progress).view());
        m_info.files.push_back(file);
        std::vector<Piece> pieces;
        for (const auto& [name, entry] : header.items()) {
            if (name == "__metadata__")
                addMetadata(entry);
            else
                pieces.push_back(addEntry(name, entry, size + 8));
        }
        checkCoverage(file, size + 8, std::move(pieces));
    } catch (const SortedJson::exception& error) {
        throw Error(about(file.path()), "its header is cut short or malformed ({}). Download it again.",
                    reasonOf(error));
    }

    void addMetadata(const SortedJson& metadata)
    {
        if (metadata.is_null()) // As MLX writes it.
            return;
        for (const auto& [key, value] : metadata.get<std::map<std::string, std::string>>())
            m_info.metadata[key] = value;
    }

    Piece addEntry(const std::string& name, const SortedJson& entry, std::uint64_t dataStart)
    {
        const auto type = entry.at("dtype").get<std::string>();
        const auto* known = std::ranges::find(safetensorsTypes, type, [](const auto& pair) { return pair.second; });
        TensorInfo tensor{.name = name, .dtype = known == safetensorsTypes.end() ? DType::Untyped : known->first};
        for (const SortedJson& size : entry.at("shape"))
            tensor.shape.push_back(wholeNumber(size));
        if (tensor.dtype == DType::Untyped)
            tensor.unsupported = fmt::format("its dtype {} is not one that Tensorscope reads.", type);
        const auto begin = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(0)));
        const auto end = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(1)));
        const Piece piece{wholeBox(tensor.shape), static_cast<std::uint32_t>(m_info.files.size() - 1),
                          dataStart + begin, end - begin};
        Storage stored{.pieces = {piece}, .hasPackedNibbles = tensor.dtype == DType::Float4E2M1Fn};
        if (begin > end || dataStart + begin < begin)
            stored.defect = "its offsets are impossible";
        if (m_names.insert(name).second)
            add(std::move(tensor), std::move(stored));
        else
            m_info.warnings.push_back(fmt::format("\"{}\" is in {} too, and is read from the earlier shard.", name,
                                                  m_info.files.back().name()));
        return piece;
    }

    /// The format has no checksums, but its library insists that the tensors fill the file exactly.
    void checkCoverage(const File& file, std::uint64_t dataStart, std::vector<Piece> pieces)
    {
        const auto isOutside = [&](const Piece& piece) {
            return piece.offset < dataStart || piece.offset > file.size() || piece.size > file.size() - piece.offset;
        };
        if (std::ranges::any_of(pieces, isOutside))
            return; // That tensor says so itself.
        std::ranges::sort(pieces, {}, [](const Piece& piece) { return std::pair(piece.offset, piece.size); });
        pieces.push_back({.offset = file.size()});
        std::uint64_t end = dataStart;
        for (const Piece& piece : pieces) {
            if (piece.offset != end) {
                const std::string fault =
                    piece.offset < end ? "two tensors overlap"
                                       : fmt::format("{} belong to no tensor", counted(piece.offset - end, "byte"));
                m_info.problems.push_back({.file = file.path(),
                                           .offset = std::min(piece.offset, end),
                                           .message = fault + ", so the safetensors library rejects the file"});
                return;
            }
            end += piece.size;
        }
    }

    absl::flat_hash_set<std::string> m_names;
};

TensorSetPtr openShardedSet(const Path& index, Survey& survey)
{
    WeightMap shards;
    Json metadata = Json::object();
    try {
        const SortedJson json = parseJson<SortedJson>(readText(survey.open(index), survey.progress()));
        for (const auto& [name, file] : json.at("weight_map").items())
            shards[folderOf(index) / Path(file.get<std::string>()).filename()].push_back(name);
        if (json.contains("metadata") && json["metadata"].contains("total_size"))
            metadata["total_size"] = Json(json["metadata"]["total_size"]);
    } catch (const SortedJson::exception& error) {
        throw Error(about(index), "is not the index of a sharded set ({}).", reasonOf(error));
    }
    return std::make_shared<Safetensors>(index, shards, metadata, survey);
}

TensorSetPtr openSafetensorsFile(const Path& path, Survey& survey)
{
    return std::make_shared<Safetensors>(path, survey);
}

} // namespace

std::optional<std::string_view> safetensorsName(DType dtype)
{
    const auto* known = std::ranges::find(safetensorsTypes, dtype, [](const auto& pair) { return pair.first; });
    return known == safetensorsTypes.end() ? std::nullopt : std::optional(known->second);
}

std::optional<Source> recogniseSafetensors(const Path& path, Survey& survey)
{
    if (!survey.isFile(path))
        return std::nullopt;
    if (path.native().ends_with(indexSuffix) || path.filename() == "index.json")
        return simpleSource(Source::Kind::Tensors, path, openShardedSet);
    if (startsAsSafetensors(survey.open(path)))
        return simpleSource(Source::Kind::Tensors, path, openSafetensorsFile);
    return std::nullopt;
}

std::vector<Source> safetensorsAmong(const Path& /*folder*/, std::vector<Path>& files, Survey& /*survey*/)
{
    std::vector<Source> found;
    for (const Path& file : files) {
        if (file.native().ends_with(indexSuffix))
            found.push_back(simpleSource(Source::Kind::Tensors, file, openShardedSet));
    }
    const bool hasIndex = !found.empty();
    std::erase_if(files, [&](const Path& file) {
        if (file.extension() == ".safetensors" && !(hasIndex && parseShardName(file)))
            found.push_back(simpleSource(Source::Kind::Tensors, file, openSafetensorsFile));
        return file.extension() == ".safetensors";
    });
    return found;
}

} // namespace tensorscope
