#include "model/formats/orbax/zarr_metadata.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/numpy/npy_header.h"
#include "model/io/error.h"
#include <absl/strings/numbers.h>
#include <numeric>

namespace tensorscope {
namespace {

Shape sizesInJson(const SortedJson& list)
{
    Shape sizes;
    for (const SortedJson& size : list)
        sizes.push_back(wholeNumber(size));
    if (!checkedItemCount(sizes))
        throw Damage("its metadata has an impossible shape");
    return sizes;
}

/// The bytes of one real item.
std::string fillPart(const SortedJson& value, DType dtype)
{
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    std::uint64_t bits = 0;
    if (value.is_boolean())
        bits = value.get<bool>() ? 1 : 0;
    else if (isInteger(dtype))
        bits = value.is_number_unsigned() ? value.get<std::uint64_t>() : static_cast<std::uint64_t>(wholeNumber(value));
    if (!isFloat(dtype) || (text.starts_with("0x") && absl::SimpleHexAtoi(text, &bits)))
        return std::string(bytesOf(bits).substr(0, widthOf(dtype)));
    double real = 0;
    if (!absl::SimpleAtod(text, &real)) // It takes "NaN" and "-Infinity".
        real = value.get<double>();
    if (!isTensorFlowType(dtype)) {
        if (real != 0)
            throw Damage("its fill value is unsupported");
        return {'\0'};
    }
    std::uint64_t overflows = 0;
    return std::string(
        convertArray({valuesOf<double>(DType::Float64, {&real, 1}), {}}, dtype, overflows).values.bytes());
}

void readFill(const SortedJson& value, ZarrMetadata& array)
{
    if (value.is_null())
        return;
    std::string item;
    if (kindOf(array.dtype) == Kind::Complex) {
        const DType part = Values{array.dtype}.asRealParts().dtype;
        item = value.is_array() ? fillPart(value.at(0), part) + fillPart(value.at(1), part)
                                : fillPart(value, part) + fillPart(0, part);
    } else {
        item = fillPart(value, array.dtype);
    }
    if (array.isBigEndian)
        swapByteOrder(array.dtype, item);
    array.fill = item;
}

void addCodecNamed(const std::string& name, ZarrMetadata& array)
{
    static const std::map<std::string, ChunkCodec> known = {{"zstd", ChunkCodec::Zstd},
                                                            {"gzip", ChunkCodec::Gzip},
                                                            {"zlib", ChunkCodec::Zlib},
                                                            {"blosc", ChunkCodec::Blosc},
                                                            {"crc32c", ChunkCodec::Crc32c}};
    if (known.contains(name) && array.codecs.size() < 8)
        array.codecs.push_back(known.at(name));
    else
        array.unsupported = fmt::format("its codec {} is unsupported.", printable(name, 100));
}

void readVersion2(const SortedJson& json, ZarrMetadata& array)
{
    array.chunkShape = sizesInJson(json.at("chunks"));
    const std::string type = json.at("dtype").is_string() ? json["dtype"].get<std::string>() : "";
    array.dtype = dtypeNamed(type).value_or(NpyHeader{.descriptor = type}.dtype());
    array.isBigEndian = type.starts_with('>');
    if (json.value("order", "C") == "F")
        std::ranges::reverse(array.axisOrder);
    array.keySeparator = json.value("dimension_separator", SortedJson()) == "/" ? '/' : '.';
    if (!json.value("compressor", SortedJson()).is_null())
        addCodecNamed(json["compressor"].at("id"), array);
    if (!json.value("filters", SortedJson()).empty())
        array.unsupported = "Zarr's filters are unsupported.";
}

void readCodecs(const SortedJson& codecs, ZarrMetadata& array);

void readSharding(const SortedJson& settings, ZarrMetadata& array)
{
    ZarrMetadata::Sharding sharding{array.chunkShape, settings.value("index_location", "end") == "start"};
    for (const SortedJson& codec : settings.at("index_codecs")) {
        sharding.hasIndexChecksum |= codec.at("name") == "crc32c";
        if (codec["name"] != "crc32c" &&
            codec.value("configuration", SortedJson::object()).value("endian", "") != "little")
            array.unsupported = "the index of its shards is stored in a way that is unsupported.";
    }
    array.sharding = sharding;
    array.chunkShape = sizesInJson(settings.at("chunk_shape"));
    const auto divides = [](std::int64_t shard, std::int64_t chunk) {
        return shard > 0 && chunk > 0 && shard % chunk == 0;
    };
    if (!std::ranges::equal(sharding.shardShape, array.chunkShape, divides))
        throw Damage("its chunks do not divide its shards");
    readCodecs(settings.at("codecs"), array);
}

void readCodecs(const SortedJson& codecs, ZarrMetadata& array)
{
    for (const SortedJson& codec : codecs) {
        const auto name = (codec.is_string() ? codec : codec.at("name")).get<std::string>();
        const SortedJson settings =
            codec.is_object() ? codec.value("configuration", SortedJson::object()) : SortedJson::object();
        if (name == "bytes") {
            array.isBigEndian = settings.value("endian", "little") == "big";
        } else if (name == "transpose") {
            const auto order = settings.at("order").get<std::vector<std::size_t>>();
            const std::vector<std::size_t> before = array.axisOrder;
            if (!std::ranges::is_permutation(order, before))
                throw Damage("its order of axes is impossible");
            std::ranges::transform(order, array.axisOrder.begin(),
                                   [&before](std::size_t axis) { return before[axis]; });
        } else if (name == "sharding_indexed" && codecs.size() == 1 && !array.sharding) {
            readSharding(settings, array);
        } else {
            addCodecNamed(name, array);
        }
    }
}

void readVersion3(const SortedJson& json, ZarrMetadata& array)
{
    if (json.at("chunk_grid").at("name") != "regular" || !json.value("storage_transformers", SortedJson()).empty()) {
        array.unsupported = "its grid of chunks is unsupported.";
        return;
    }
    array.chunkShape = sizesInJson(json["chunk_grid"].at("configuration").at("chunk_shape"));
    if (json.at("data_type").is_string())
        array.dtype = dtypeNamed(json["data_type"].get<std::string>()).value_or(DType::Untyped);
    const SortedJson& keys = json.at("chunk_key_encoding");
    const bool isAsInVersion2 = keys.at("name") == "v2";
    array.keyStart = isAsInVersion2 ? "" : "c";
    array.keySeparator =
        keys.value("configuration", SortedJson::object()).value("separator", isAsInVersion2 ? "." : "/") == "." ? '.'
                                                                                                                : '/';
    readCodecs(json.at("codecs"), array);
}

} // namespace

std::optional<ZarrMetadata> ZarrMetadata::parse(std::string_view text)
try {
    const SortedJson json = parseJson<SortedJson>(text);
    if (json.value("node_type", "array") != "array")
        return std::nullopt;
    ZarrMetadata array{.version = json.at("zarr_format") == 2 ? 2 : 3, .shape = sizesInJson(json.at("shape"))};
    array.axisOrder.resize(array.shape.size());
    std::iota(array.axisOrder.begin(), array.axisOrder.end(), std::size_t{0});
    if (array.version == 2)
        readVersion2(json, array);
    else
        readVersion3(json, array);
    if (!isNumeric(array.dtype) && array.unsupported.empty())
        array.unsupported = "its dtype is not one that Tensorscope reads.";
    if (array.unsupported.empty())
        readFill(json.value("fill_value", SortedJson()), array);
    return array;
} catch (const SortedJson::exception& error) {
    throw Damage("its metadata is malformed ({})", printable(reasonOf(error), 300));
}

std::string ZarrMetadata::keyOf(const Shape& position) const
{
    std::string key = keyStart;
    for (const std::int64_t index : position)
        key += fmt::format("{}{}", key.empty() ? std::string_view() : std::string_view(&keySeparator, 1), index);
    return key.empty() ? "0" : key;
}

} // namespace tensorscope
