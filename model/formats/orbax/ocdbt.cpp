#include "model/formats/orbax/ocdbt.h"

#include "model/data/text.h"
#include "model/formats/file_names.h"
#include "model/formats/stored/chunk_codecs.h"
#include "model/io/byte_cursor.h"
#include "model/io/checksum.h"
#include <set>

namespace tensorscope {
namespace {

constexpr std::string_view manifestMagic = "\x0c\xdb\x3a\x2a";
constexpr std::string_view nodeMagic = "\x0c\xdb\x20\xde";
constexpr std::uint64_t largestNode = 256 * MiB;

using Varints = std::vector<std::uint64_t>;

/// Manifests and nodes have one frame: a magic number, a length, a version, a compression, the body and a CRC-32C.
Buffer unframe(const Buffer& framed, std::string_view magic)
{
    ByteCursor cursor(framed.view());
    if (cursor.take(4) != magic || cursor.take<std::uint64_t>() != framed.size() || cursor.left() < 6)
        throw Damage("it is cut short, or its header is wrong");
    const std::string_view checked = framed.view().substr(0, framed.size() - 4);
    if (crc32c(checked) != load<std::uint32_t>(framed.data() + checked.size()))
        throw Damage("it does not match its checksum");
    const std::uint64_t version = cursor.takeVarint();
    const std::uint64_t compression = cursor.takeVarint();
    if (version != 0 || compression > 1 || cursor.position() > checked.size())
        throw PastLimit("its version or its compression is unsupported");
    const std::string_view body = checked.substr(cursor.position());
    if (compression == 1)
        return decompress(ChunkCodec::Zstd, body, largestNode);
    Buffer plain;
    plain.append(body);
    return plain;
}

/// Entries are stored by column.
Varints takeColumn(ByteCursor& cursor, std::uint64_t count)
{
    cursor.require(count);
    Varints column(count);
    std::ranges::generate(column, [&cursor] { return cursor.takeVarint(); });
    return column;
}

/// Each name starts with some of the one before it. `third` gets a column that lies between their lengths and their
/// bytes.
std::vector<std::string> takeNames(ByteCursor& cursor, std::uint64_t count, Varints* third)
{
    const Varints shared = takeColumn(cursor, std::max<std::uint64_t>(count, 1) - 1);
    const Varints own = takeColumn(cursor, count);
    if (third)
        *third = takeColumn(cursor, count);
    std::vector<std::string> names;
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        names.push_back((i == 0 ? "" : names.back().substr(0, shared[i - 1])) + std::string(cursor.take(own[i])));
        total += names.back().size();
        if (total > largestNode)
            throw PastLimit("its keys are past the limit of {} MiB", largestNode / MiB);
    }
    return names;
}

struct DataFile {
    std::string base; ///< What the paths in a node of this file start from.
    std::string path;
};

std::vector<DataFile> takeDataFiles(ByteCursor& cursor, const std::string& inherited)
{
    Varints baseSizes;
    std::vector<DataFile> files;
    for (const std::string& path : takeNames(cursor, cursor.takeVarint(), &baseSizes))
        files.push_back({inherited + path.substr(0, baseSizes[files.size()]), inherited + path});
    return files;
}

const DataFile& fileNumbered(const std::vector<DataFile>& files, std::uint64_t number)
{
    if (number >= files.size())
        throw Damage("it refers to a data file that it does not list");
    return files[number];
}

class OcdbtReader {
public:
    OcdbtReader(Path folder, TensorSetInfo& info, Survey& survey)
        : m_folder(std::move(folder)), m_info(info), m_survey(survey)
    {
    }

    void readManifest(const Path& path, bool mayBeNumbered)
    {
        const File& file = m_info.files.emplace_back(m_survey.open(path));
        const Buffer body = unframe(file.read(0, largestNode, m_survey.progress()), manifestMagic);
        ByteCursor cursor(body.view());
        cursor.skip(16); // The store's id.
        if (cursor.takeVarint() != 0)
            return readManifest(latestNumberedManifest(mayBeNumbered), false);
        takeColumn(cursor, 2); // Limits for writing.
        cursor.skip(1);
        if (cursor.takeVarint() != 0)
            cursor.skip(4); // The level of compression.

        const std::vector<DataFile> files = takeDataFiles(cursor, "");
        const std::uint64_t versions = cursor.takeVarint();
        if (versions == 0)
            throw Damage("it lists no version");
        takeColumn(cursor, versions);
        const auto height = static_cast<std::uint8_t>(cursor.take(versions).back());
        const std::uint64_t number = takeColumn(cursor, versions).back();
        const std::uint64_t offset = takeColumn(cursor, versions).back();
        const std::uint64_t size = takeColumn(cursor, versions).back();
        const std::uint64_t keys = takeColumn(cursor, versions).back();
        if (keys > 0)
            readNode(fileNumbered(files, number), offset, size, "", height);
    }

    KeyStore store;

private:
    Path latestNumberedManifest(bool mayBeNumbered)
    {
        Path latest;
        for (const Path& file : m_survey.filesIn(m_folder)) {
            if (file.stem() == "manifest" && file.extension().native().size() == 17)
                latest = std::max(latest, file);
        }
        if (latest.empty() || !mayBeNumbered)
            throw Damage("the numbered manifest that it leads to is missing");
        return latest;
    }

    StoredValue valueAt(const DataFile& data, std::uint64_t offset, std::uint64_t size)
    {
        const std::optional<Path> path = pathWithin(m_folder, data.path);
        if (!path)
            return {.size = size,
                    .defect = fmt::format("it is said to be in \"{}\", which is not within the checkpoint's folder",
                                          printable(data.path, 200))};
        StoredValue value{.path = *path, .offset = offset, .size = size};
        try {
            value.file = m_survey.open(*path);
        } catch (const Error& error) {
            value.defect = error.reason();
            return value;
        }
        if (m_openedFiles.insert(*path).second)
            m_info.files.push_back(*value.file);
        if (offset > value.file->size() || size > value.file->size() - offset)
            value.defect = fmt::format("the file is cut short: it has {}, and {} are needed from offset {}",
                                       counted(value.file->size(), "byte"), grouped(size), offset);
        return value;
    }

    void readNode(const DataFile& data, std::uint64_t offset, std::uint64_t size, const std::string& prefix, int height)
    {
        const StoredValue place = valueAt(data, offset, size);
        try {
            if (!m_readNodes.emplace(data.path, offset).second)
                throw Damage("it is in the tree twice");
            const Buffer body = unframe(place.readAll(largestNode, m_survey.progress()), nodeMagic);
            ByteCursor cursor(body.view());
            if (cursor.take<std::uint8_t>() != height)
                throw Damage("it is not at the height that its parent says");
            const std::vector<DataFile> files = takeDataFiles(cursor, data.base);
            if (height == 0)
                readLeaf(cursor, files, prefix);
            else
                readBranches(cursor, files, prefix, height);
        } catch (const Damage& damage) {
            m_info.problems.push_back(
                {.file = place.path.empty() ? m_folder : place.path,
                 .offset = offset,
                 .message = fmt::format("a part of the index is lost, with the arrays in it: {}", damage.what())});
        }
    }

    void readBranches(ByteCursor& cursor, const std::vector<DataFile>& files, const std::string& prefix, int height)
    {
        const std::uint64_t count = cursor.takeVarint();
        Varints sharedBelow;
        const std::vector<std::string> keys = takeNames(cursor, count, &sharedBelow);
        const Varints numbers = takeColumn(cursor, count);
        const Varints offsets = takeColumn(cursor, count);
        const Varints sizes = takeColumn(cursor, count);
        for (std::size_t i = 0; i < count; ++i)
            readNode(fileNumbered(files, numbers[i]), offsets[i], sizes[i], prefix + keys[i].substr(0, sharedBelow[i]),
                     height - 1);
    }

    void readLeaf(ByteCursor& cursor, const std::vector<DataFile>& files, const std::string& prefix)
    {
        const std::uint64_t count = cursor.takeVarint();
        const std::vector<std::string> keys = takeNames(cursor, count, nullptr);
        const Varints sizes = takeColumn(cursor, count);
        const Varints kinds = takeColumn(cursor, count);
        const std::uint64_t inFiles = count - std::ranges::count(kinds, 0);
        const Varints numbers = takeColumn(cursor, inFiles);
        const Varints offsets = takeColumn(cursor, inFiles);
        for (std::size_t i = 0, placed = 0; i < count; ++i) {
            if (kinds[i] == 0) {
                store[prefix + keys[i]] = {.bytes = std::string(cursor.take(sizes[i])), .size = sizes[i]};
                continue;
            }
            store[prefix + keys[i]] = valueAt(fileNumbered(files, numbers[placed]), offsets[placed], sizes[i]);
            ++placed;
        }
    }

    Path m_folder;
    TensorSetInfo& m_info;
    Survey& m_survey;
    std::set<Path> m_openedFiles;
    std::set<std::pair<std::string, std::uint64_t>> m_readNodes;
};

} // namespace

KeyStore readOcdbt(const Path& folder, TensorSetInfo& info, Survey& survey)
try {
    OcdbtReader reader(folder, info, survey);
    reader.readManifest(folder / ocdbtManifestName, true);
    return std::move(reader.store);
} catch (const Damage& damage) {
    throw Error(about(folder / ocdbtManifestName), "cannot be read: {}. Copy the checkpoint again.", damage.what());
}

} // namespace tensorscope
