#include "model/formats/hdf5/hdf5_arrays.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/hdf5/hdf5_listing.h"
#include "model/formats/numpy/npy_header.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/grid_values.h"

namespace tensorscope {
namespace {

/// A data set as the helper describes it, with its chunks or values if those came along.
struct Dataset {
    SortedJson json;
    std::vector<std::uint64_t> chunks;
    bool hasAllChunks = false;

    const std::string& path() const { return json.at("dataset").get_ref<const std::string&>(); }

    void take(SortedJson& message)
    {
        if (message.contains("values"))
            json["values"] = std::move(message["values"]);
        for (const SortedJson& number : message.value("chunks", SortedJson::array()))
            chunks.push_back(number);
        hasAllChunks |= message.contains("is_last");
    }
};

/// Asks for what did not come along with a data set.
void fetchInto(Dataset& dataset, std::string_view job, const StoredBytes& bytes, const Progress& progress)
{
    dataset.chunks.clear();
    const auto take = [&dataset](SortedJson& message) { dataset.take(message); };
    if (!runHdf5Job(bytes, {{"job", job}, {"path", dataset.path()}}, take, progress))
        throw Damage("libhdf5 cannot read its {}", job == "chunks" ? "index of chunks" : "values");
}

std::optional<ChunkCodec> codecOfFilter(int filter)
{
    switch (filter) {
    case 1: return ChunkCodec::Zlib;
    case 2: return ChunkCodec::Shuffle;
    case 3: return ChunkCodec::Fletcher32;
    case 32001: return ChunkCodec::Blosc;
    case 32015: return ChunkCodec::Zstd;
    default: return std::nullopt;
    }
}

/// Finds the chunks of one data set. Their index is read when it is first needed.
class ChunkIndex {
public:
    ChunkIndex(StoredBytesPtr bytes, Dataset dataset, Shape grid)
        : m_bytes(std::move(bytes)), m_dataset(std::move(dataset)), m_grid(std::move(grid))
    {
        for (const int filter : m_dataset.json.at("filters"))
            m_filters.push_back(codecOfFilter(filter).value());
    }

    std::optional<StoredChunk> find(const Shape& position, const Progress& progress)
    {
        std::uint64_t number = 0;
        for (std::size_t axis = 0; axis < m_grid.size(); ++axis)
            number = number * m_grid[axis] + position[axis];
        load(progress);
        const auto found = std::ranges::lower_bound(m_entries, number, {}, &Entry::number);
        if (found == m_entries.end() || found->number != number)
            return std::nullopt;
        if (const std::string missing = m_bytes->shortfall(found->offset, found->size); !missing.empty())
            throw Damage("{}", missing);
        StoredChunk chunk{.size = found->size};
        for (std::size_t i = 0; i < m_filters.size(); ++i) {
            if ((found->skippedFilters >> i & 1) == 0)
                chunk.codecs.push_back(m_filters[i]);
        }
        chunk.read = [this, start = found->offset, &progress](std::uint64_t offset, std::span<char> out) {
            m_bytes->read(start + offset, out, progress);
        };
        return chunk;
    }

private:
    struct Entry {
        std::uint64_t number;
        std::uint64_t offset;
        std::uint64_t size;
        std::uint64_t skippedFilters;
    };

    void load(const Progress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_dataset.hasAllChunks)
            fetchInto(m_dataset, "chunks", *m_bytes, progress);
        const std::vector<std::uint64_t> numbers = std::exchange(m_dataset.chunks, {});
        for (std::size_t i = 0; i + 4 <= numbers.size(); i += 4)
            m_entries.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
    }

    StoredBytesPtr m_bytes;
    Dataset m_dataset;
    Shape m_grid;
    std::vector<ChunkCodec> m_filters;
    std::mutex m_mutex;
    std::vector<Entry> m_entries;
};

DType dtypeOfDataset(const SortedJson& json)
{
    const auto type = json.at("type").get<std::string>();
    if (const std::optional<DType> named = dtypeNamed(type))
        return *named;
    // Keras stores the types that HDF5 lacks as opaque bytes, and names them beside those.
    const SortedJson hint = json.at("attributes").value("dtype", SortedJson());
    const std::optional<DType> hinted = hint.is_string() ? dtypeNamed(hint.get<std::string>()) : std::nullopt;
    if (hinted && isNumeric(*hinted) && type == fmt::format("|V{}", widthOf(*hinted)))
        return *hinted;
    return type.empty() ? DType::Untyped : NpyHeader{.descriptor = type}.dtype();
}

bool isBigEndian(const SortedJson& json)
{
    return json.at("type").get<std::string>().starts_with('>');
}

Shape sizesOf(const SortedJson& list)
{
    Shape sizes;
    for (const std::uint64_t size : list)
        sizes.push_back(static_cast<std::int64_t>(size));
    return sizes;
}

/// Strings, and arrays small enough to lie among the metadata, are for the library to read.
ValueSourcePtr inlineValues(const TensorInfo& tensor, const Dataset& listed, const StoredBytesPtr& bytes)
{
    const auto decode = [dtype = tensor.dtype, listed, bytes](const Progress& progress) {
        Dataset dataset = listed;
        if (!dataset.json.contains("values"))
            fetchInto(dataset, "values", *bytes, progress);
        const SortedJson& values = dataset.json["values"];
        if (values.is_array())
            return Array::ofStrings(values, {std::ssize(values)});
        Buffer items;
        items.append(values.is_string() ? values.get_ref<const std::string&>() : std::string());
        if (isBigEndian(dataset.json))
            swapByteOrder(dtype, {items.data(), items.size()});
        const auto count = static_cast<std::int64_t>(items.size() / widthOf(dtype));
        return Array::owning(dtype, {count}, std::move(items));
    };
    return decodedValues(tensor.dtype, tensor.shape, bytes->file().path(), decode);
}

/// A data set that was never written is one chunk that is absent.
ValueSourcePtr chunkedValues(const TensorInfo& tensor, Dataset dataset, const StoredBytesPtr& bytes)
{
    GridLayout layout{.file = bytes->file().path(),
                      .chunkShape = tensor.shape,
                      .bigEndian = isBigEndian(dataset.json),
                      .fill = dataset.json.value("fill", "")};
    std::ranges::replace(layout.chunkShape, 0, 1);
    layout.find = [](const Shape&, const Progress&) { return std::optional<StoredChunk>(); };
    if (dataset.json.contains("chunk_shape"))
        layout.chunkShape = sizesOf(dataset.json["chunk_shape"]);
    if (dataset.json.contains("chunk_shape") && gridDefect(tensor.dtype, tensor.shape, layout.chunkShape).empty()) {
        const auto index =
            std::make_shared<ChunkIndex>(bytes, std::move(dataset), gridShape(tensor.shape, layout.chunkShape));
        layout.find = [index](const Shape& position, const Progress& progress) {
            return index->find(position, progress);
        };
    }
    return gridValues(tensor.dtype, tensor.shape, std::move(layout));
}

void addDataset(Dataset dataset, const StoredBytesPtr& bytes, AssembledTensors& tensors)
{
    const SortedJson& json = dataset.json;
    const TensorInfo tensor{.name = dataset.path(), .dtype = dtypeOfDataset(json), .shape = sizesOf(json.at("shape"))};
    if (json.contains("unsupported"))
        return tensors.addUnsupported(tensor, json["unsupported"]);
    if (tensor.dtype == DType::Untyped)
        return tensors.addUnsupported(tensor, "its type, such as a compound or a reference, is unsupported.");
    for (const int filter : json.value("filters", SortedJson::array())) {
        if (!codecOfFilter(filter))
            return tensors.addUnsupported(
                tensor, fmt::format("HDF5's filter {}{} is unsupported.", filter, filter == 32000 ? " (LZF)" : ""));
        tensors.draft().hasChecksums |= codecOfFilter(filter) == ChunkCodec::Fletcher32;
    }
    if (json.contains("offset"))
        tensors.add(tensor, flatValues(tensor.dtype, tensor.shape,
                                       {.bytes = bytes, .offset = json["offset"], .bigEndian = isBigEndian(json)}));
    else if (json.contains("is_inline"))
        tensors.add(tensor, inlineValues(tensor, dataset, bytes));
    else
        tensors.add(tensor, chunkedValues(tensor, std::move(dataset), bytes));
}

/// From version 2 of the superblock on. A version that is not known is then no damage.
bool hasCheckedMetadata(const StoredBytes& bytes, const Progress& progress)
{
    const Buffer start = bytes.read(0, 9, progress);
    return start.view().starts_with("\x89HDF") && start.view().back() >= 2;
}

/// By the end that the superblock states. Its layout is in section II.A of the specification.
bool isCutShort(const StoredBytes& bytes, const Progress& progress)
{
    constexpr std::uint64_t longest = 52;
    if (bytes.size() < longest)
        return true;
    const Buffer start = bytes.read(0, longest, progress);
    const int version = start.data()[8];
    const int offsetBytes = start.data()[version < 2 ? 13 : 9];
    const std::size_t ofEnd = version < 2 ? 40 + 4 * version : 28;
    return start.view().starts_with("\x89HDF") && version >= 0 && offsetBytes == 8 &&
           load<std::uint64_t>(start.data() + ofEnd) > bytes.size();
}

} // namespace

void addHdf5Arrays(const StoredBytesPtr& bytes, AssembledTensors& tensors, Hdf5Attributes& attributes,
                   const Progress& progress)
{
    std::vector<Dataset> datasets;
    std::vector<std::string> unread;
    bool hasRoot = false;
    const auto take = [&](SortedJson& message) {
        hasRoot |= message.contains("group");
        if (message.contains("attributes") && !message["attributes"].empty())
            attributes[message.value("group", message.value("dataset", ""))] = message["attributes"];
        if (message.contains("dataset"))
            datasets.push_back({std::move(message)});
        else if (message.value("has_unknown_version", false) && hasCheckedMetadata(*bytes, progress))
            tensors.addUnsupported({.name = message["failed"], .shape = {0}},
                                   "it is stored in a newer form than this libhdf5 reads.");
        else if (message.contains("failed"))
            unread.push_back(printable("/" + message["failed"].get<std::string>(), 200));
        else if (!datasets.empty())
            datasets.back().take(message);
    };
    const bool isComplete = runHdf5Job(*bytes, {{"job", "list"}}, take, progress);
    const Path& path = bytes->file().path();
    const std::string_view cause = isCutShort(*bytes, progress) ? "is cut short" : "is damaged";
    if (!hasRoot)
        throw Error(about(path), "its HDF5 index {}, or is of a newer kind than our libhdf5 reads. Copy it again.",
                    cause);
    if (!isComplete)
        unread.push_back(datasets.empty() ? "all of it" : "all that follows " + printable(datasets.back().path(), 200));
    constexpr std::size_t named = 10;
    if (unread.size() > named) {
        unread[named - 1] = fmt::format("and {} more", unread.size() - named + 1);
        unread.resize(named);
    }
    if (!unread.empty())
        tensors.draft().problems.push_back(
            {.file = path,
             .message = fmt::format("the file {}, and this cannot be listed: {}", cause, fmt::join(unread, ", "))});
    std::ranges::stable_sort(datasets, naturalLess, &Dataset::path);
    for (Dataset& dataset : datasets)
        addDataset(std::move(dataset), bytes, tensors);
}

} // namespace tensorscope
