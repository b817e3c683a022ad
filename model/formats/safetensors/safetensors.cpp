#include "model/formats/safetensors/safetensors.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/framing/frame.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/model_config.h"
#include "model/formats/stored/weight_map.h"
#include "model/formats/tfrecord/shard_names.h"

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

/// Where a tensor's bytes are said to lie in the file.
struct Claim {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    auto operator<=>(const Claim&) const = default;
};

Claim addEntry(const std::string& name, const SortedJson& entry, const StoredBytesPtr& bytes, std::uint64_t dataStart,
               AssembledTensors& tensors)
{
    const auto type = entry.at("dtype").get<std::string>();
    const auto* known = std::ranges::find(safetensorsTypes, type, [](const auto& pair) { return pair.second; });
    TensorInfo tensor{.name = name, .dtype = known == safetensorsTypes.end() ? DType::Untyped : known->first};
    for (const SortedJson& size : entry.at("shape"))
        tensor.shape.push_back(wholeNumber(size));
    const auto begin = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(0)));
    const auto end = static_cast<std::uint64_t>(wholeNumber(entry.at("data_offsets").at(1)));
    const Claim claim{dataStart + begin, end - begin};
    const Path& file = bytes->file().path();
    if (tensors.has(name)) {
        tensors.draft().warnings.push_back(
            fmt::format("\"{}\" is in {} too, and is read from the earlier shard.", name, file.filename().string()));
        return claim;
    }

    const bool isPacked = tensor.dtype == DType::Float4E2M1Fn;
    const std::uint64_t items = checkedItemCount(tensor.shape).value_or(0);
    const std::uint64_t needed = isPacked ? (items + 1) / 2 : items * widthOf(tensor.dtype);
    const bool isUnknown = tensor.dtype == DType::Untyped;
    if (isPacked || isUnknown)
        tensor.bytes = claim.size;
    if (begin > end || claim.offset < begin)
        tensors.addDefective(tensor, "its offsets are impossible", file);
    else if (isUnknown && !bytes->shortfall(claim.offset, claim.size).empty())
        tensors.addDefective(tensor, bytes->shortfall(claim.offset, claim.size), file);
    else if (isUnknown)
        tensors.addUnsupported(tensor, fmt::format("its dtype {} is not one that Tensorscope reads.", type));
    else if (claim.size != needed)
        tensors.addDefective(tensor,
                             fmt::format("its size of {} contradicts {} {}", counted(claim.size, "byte"),
                                         dtypeName(tensor.dtype), printable(shapeText(tensor.shape), 200)),
                             file);
    else
        tensors.add(tensor, flatValues(tensor.dtype, tensor.shape,
                                       {.bytes = bytes, .offset = claim.offset, .hasPackedNibbles = isPacked}));
    return claim;
}

/// The format has no checksums, but its library insists that the tensors fill the file exactly.
std::optional<Problem> findGapOrOverlap(const File& file, std::uint64_t dataStart, std::vector<Claim> claims)
{
    const auto isOutside = [&](const Claim& claim) {
        return claim.offset < dataStart || claim.offset > file.size() || claim.size > file.size() - claim.offset;
    };
    if (std::ranges::any_of(claims, isOutside))
        return std::nullopt; // That tensor says so itself.
    std::ranges::sort(claims);
    claims.push_back({.offset = file.size()});
    std::uint64_t end = dataStart;
    for (const Claim& claim : claims) {
        if (claim.offset != end) {
            const std::string fault = claim.offset < end
                                          ? "two tensors overlap"
                                          : fmt::format("{} belong to no tensor", counted(claim.offset - end, "byte"));
            return Problem{.file = file.path(),
                           .offset = std::min(claim.offset, end),
                           .message = fault + ", so the safetensors library rejects the file"};
        }
        end += claim.size;
    }
    return std::nullopt;
}

void addSafetensorsFile(const File& file, AssembledTensors& tensors, const Progress& progress)
try {
    if (!startsAsSafetensors(file)) {
        refuseForeignFile(file, progress);
        throw Error(about(file.path()), "does not start as a safetensors file does. Download it again.");
    }
    const auto size = load<std::uint64_t>(file.head().data());
    const SortedJson header = parseJson<SortedJson>(file.read(8, size, progress).view());
    TensorSetInfo& info = tensors.draft();
    info.files.push_back(file);
    const auto bytes = std::make_shared<const StoredBytes>(file);
    std::vector<Claim> claims;
    for (const auto& [name, entry] : header.items()) {
        if (name != "__metadata__")
            claims.push_back(addEntry(name, entry, bytes, size + 8, tensors));
        else if (!entry.is_null()) // As MLX writes it.
            info.metadata.update(Json(entry.get<std::map<std::string, std::string>>()));
    }
    if (const std::optional<Problem> problem = findGapOrOverlap(file, size + 8, std::move(claims)))
        info.problems.push_back(*problem);
} catch (const SortedJson::exception& error) {
    throw Error(about(file.path()), "its header is cut short or malformed ({}). Download it again.", reasonOf(error));
}

TensorSetPtr openShardedSet(const Path& index, Survey& survey)
{
    const auto tensors = std::make_shared<AssembledTensors>("safetensors", index);
    const WeightMap map = WeightMap::read(index, survey);
    addShards(map, *tensors, survey,
              [&](const File& shard) { addSafetensorsFile(shard, *tensors, survey.progress()); });
    addUnheldNames(map, *tensors);
    addModelConfig(tensors->draft(), survey);
    return tensors;
}

TensorSetPtr openSafetensorsFile(const Path& path, Survey& survey)
{
    const auto tensors = std::make_shared<AssembledTensors>("safetensors", path);
    addSafetensorsFile(survey.open(path), *tensors, survey.progress());
    addModelConfig(tensors->draft(), survey);
    return tensors;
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
    for (Source& source : found)
        source.mayBeSave = true;
    return found;
}

} // namespace tensorscope
