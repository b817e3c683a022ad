#include "model/formats/safetensors/safetensors.h"

#include "model/formats/foreign_files.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/stored/stored_tensors.h"
#include "model/formats/tfrecord/shard_names.h"
#include "model/io/text_file.h"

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
});

bool startsAsSafetensors(const File& file)
{
    const Buffer head = file.read(0, 10);
    return head.size() == 10 && load<std::uint64_t>(head.data()) <= largestHeader && head.view()[8] == '{' &&
           std::string_view("\"} \n").find(head.view()[9]) != std::string_view::npos && !detectCodec(file);
}

class Safetensors final : public StoredTensorSet {
public:
    Safetensors(const Path& path, const std::vector<Path>& shards, Json metadata)
    {
        m_info = {.format = "safetensors",
                  .path = path,
                  .otherInputs = {path},
                  .metadata = std::move(metadata),
                  .hasChecksums = false};
        for (const Path& shard : shards) {
            if (mayExist(shard))
                readHeader(m_info.files.emplace_back(shard));
            else
                m_info.problems.push_back({.file = shard, .message = "this shard is missing. Download it again."});
        }
    }

private:
    void readHeader(const File& file)
    {
        const std::string path = file.path().string();
        if (!startsAsSafetensors(file))
            throw Error(
                "{}: {}", path,
                explainForeignFile(file).value_or("does not start as a safetensors file does. Download it again."));
        const auto size = load<std::uint64_t>(file.read(0, 8).data());
        try {
            const SortedJson header = parseJson<SortedJson>(file.read(8, size).view());
            for (const auto& [name, entry] : header.items()) {
                if (name != "__metadata__")
                    addEntry(name, entry, size + 8);
                for (const auto& [key, value] : name == "__metadata__" ? entry.get<std::map<std::string, std::string>>()
                                                                       : std::map<std::string, std::string>())
                    m_info.metadata[key] = value;
            }
        } catch (const SortedJson::exception& error) {
            throw Error("{}: its header is cut short or malformed ({}). Download it again.", path, reasonOf(error));
        }
    }

    void addEntry(const std::string& name, const SortedJson& entry, std::uint64_t dataStart)
    {
        const auto type = entry.at("dtype").get<std::string>();
        const auto* known = std::ranges::find(safetensorsTypes, type, [](const auto& pair) { return pair.second; });
        TensorInfo tensor{.name = name, .dtype = known == safetensorsTypes.end() ? DType::Untyped : known->first};
        for (const SortedJson& size : entry.at("shape"))
            tensor.shape.push_back(wholeNumber(size));
        const auto begin = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(0)));
        const auto end = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(1)));
        Storage stored;
        stored.pieces.push_back({wholeBox(tensor.shape), static_cast<std::uint32_t>(m_info.files.size() - 1),
                                 dataStart + begin, end - begin});
        if (begin > end || dataStart + begin < begin)
            stored.defect = "its offsets are impossible";
        if (tensor.dtype == DType::Untyped)
            stored.defect = fmt::format("its dtype {} is not one that Tensorscope reads", type);
        add(std::move(tensor), std::move(stored));
    }
};

TensorSetPtr openShardedSet(const Path& index)
{
    std::set<Path> shards;
    Json metadata = Json::object();
    try {
        const SortedJson json = parseJson<SortedJson>(readText(index));
        for (const SortedJson& file : json.at("weight_map"))
            shards.insert(folderOf(index) / Path(file.get<std::string>()).filename());
        if (json.contains("metadata") && json["metadata"].contains("total_size"))
            metadata["total_size"] = Json(json["metadata"]["total_size"]);
    } catch (const SortedJson::exception& error) {
        throw Error("{}: is not the index of a sharded set ({}).", index.string(), reasonOf(error));
    }
    return std::make_shared<Safetensors>(index, std::vector(shards.begin(), shards.end()), metadata);
}

TensorSetPtr openSafetensorsFile(const Path& path)
{
    return std::make_shared<Safetensors>(path, std::vector{path}, Json::object());
}

} // namespace

std::optional<std::string_view> safetensorsName(DType dtype)
{
    const auto* known = std::ranges::find(safetensorsTypes, dtype, [](const auto& pair) { return pair.first; });
    return known == safetensorsTypes.end() ? std::nullopt : std::optional(known->second);
}

std::optional<Source> recogniseSafetensors(const Path& path)
{
    if (!isFile(path))
        return std::nullopt;
    if (path.native().ends_with(indexSuffix) || path.filename() == "index.json")
        return simpleSource(Source::Kind::Tensors, path, openShardedSet);
    if (startsAsSafetensors(File(path)))
        return simpleSource(Source::Kind::Tensors, path, openSafetensorsFile);
    return std::nullopt;
}

std::vector<Source> safetensorsAmong(const Path& /*folder*/, std::vector<Path>& files)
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
