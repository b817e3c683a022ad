#include "model/formats/numpy/numpy_files.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/numpy/npy_header.h"
#include "model/formats/stored/stored_bytes.h"
#include "model/formats/stored/stored_tensors.h"

namespace tensorscope {
namespace {

std::string refusalOf(const NpyHeader& header)
{
    if (header.descriptor.find('O') == 1)
        return "is an array of Python objects, which cannot be read without running code. Save it with a numeric "
               "dtype.";
    return fmt::format("has {}, which Tensorscope does not read. Save it with a plain numeric dtype.",
                       header.descriptor.empty() ? "a structured dtype" : "the dtype " + header.descriptor);
}

/// NumPy pads its strings with zeros, and keeps text as UTF-32.
std::string unpadded(std::string_view item, const NpyHeader& header)
{
    if (header.descriptor[1] == 'S')
        return std::string(item.substr(0, item.find_last_not_of('\0') + 1));
    std::u32string text;
    for (std::size_t i = 0; i < item.size(); i += 4)
        text += header.descriptor[0] == '>' ? __builtin_bswap32(load<std::uint32_t>(&item[i]))
                                            : load<std::uint32_t>(&item[i]);
    text.resize(text.find_last_not_of(U'\0') + 1);
    return toUtf8(text);
}

class NumpyFile final : public StoredTensorSet {
public:
    NumpyFile(const Path& path, Survey& survey)
    {
        const File& file = m_info.files.emplace_back(survey.open(path));
        refuseLfsPointer(file);
        m_info.path = path;
        const bool isArchive = !file.head().starts_with(npyMagic);
        m_info.format = isArchive ? "NumPy archive" : "NumPy array";
        m_info.hasChecksums = isArchive;
        try {
            const ZipMember whole{
                .name = path.stem().string() + ".npy", .storedSize = file.size(), .size = file.size()};
            for (const ZipMember& member : isArchive ? listZip(file, survey.progress()) : std::vector{whole})
                addMember(member, survey.progress());
        } catch (const Damage& damage) {
            throw Error("{}: cannot be read: {}. Copy it again.", path.string(), damage.what());
        }
        if (!isArchive && tensor(0).dtype == DType::Untyped)
            throw Error(about(path), "{}",
                        storage(0).defect.empty() ? refusalOf(m_members.front().header) : storage(0).defect);
    }

private:
    struct Member {
        NpyHeader header;
        StoredBytesPtr bytes; ///< Null if they cannot be read.
    };

    void addMember(const ZipMember& zip, const Progress& progress)
    {
        if (!zip.name.ends_with(".npy"))
            return m_info.warnings.push_back(fmt::format("{} is not an array, and is left out.", zip.name));
        Member& member = m_members.emplace_back();
        const std::string name = zip.name.substr(0, zip.name.size() - 4);
        if (!zip.isReadable)
            return add(
                {.name = name, .unsupported = "it is encrypted, or compressed in a way that NumPy does not write."},
                {.pieces = {Piece()}});
        member.bytes = std::make_shared<StoredBytes>(m_info.files.front(), zip, m_info.hasChecksums, m_spill);
        Storage stored;
        try {
            member.header =
                NpyHeader::parse(readZipStart(m_info.files.front(), zip, largestNpyHeader, progress).view());
        } catch (const Damage& damage) {
            stored.defect = damage.what();
        }
        const NpyHeader& header = member.header;
        TensorInfo tensor{name, header.dtype(), header.shape};
        if (tensor.dtype == DType::Untyped && stored.defect.empty())
            tensor.unsupported = "it " + refusalOf(header);
        stored.order = header.order;
        stored.bigEndian = header.descriptor.starts_with('>');
        stored.encoded = tensor.dtype == DType::String;
        std::uint64_t size = 0;
        if (!tensor.unsupported.empty())
            size = zip.size - header.dataOffset;
        else if (stored.defect.empty() &&
                 (__builtin_mul_overflow(checkedItemCount(header.shape).value_or(0), header.itemBytes(), &size) ||
                  size > zip.size - header.dataOffset))
            stored.defect = "it is cut short: its shape needs more bytes than are there";
        stored.pieces.push_back({wholeBox(header.shape), zip.deflated ? std::nullopt : std::optional(0U),
                                 zip.offset + header.dataOffset, size});
        add(std::move(tensor), std::move(stored));
    }

    void readItems(TensorId id, const Piece& /*piece*/, std::uint64_t offset, std::span<char> out,
                   const Progress& progress) const override
    {
        m_members[id].bytes->read(m_members[id].header.dataOffset + offset, out, progress);
    }

    void checkItems(TensorId id, const Piece& piece, Progress& progress) const override
    {
        if (m_members[id].bytes)
            m_members[id].bytes->check(progress);
        if (m_info.hasChecksums)
            progress.advance(piece.size);
    }

    Array decode(TensorId id, const Piece& piece, const Progress& progress) const override
    {
        m_members[id].bytes->check(progress);
        const NpyHeader& header = m_members[id].header;
        Buffer bytes(piece.size);
        readItems(id, piece, 0, {bytes.data(), bytes.size()}, progress);
        std::vector<std::string> strings;
        for (std::size_t offset = 0, width = header.itemBytes(); offset < bytes.size(); offset += width)
            strings.push_back(unpadded(bytes.view().substr(offset, width), header));
        return Array::ofStrings(strings, header.shape);
    }

    std::vector<Member> m_members;
    std::shared_ptr<SpillFile> m_spill = std::make_shared<SpillFile>();
};

Source numpySource(const Path& path)
{
    return simpleSource(Source::Kind::Tensors, path, [](const Path& file, Survey& survey) {
        return TensorSetPtr(std::make_shared<NumpyFile>(file, survey));
    });
}

} // namespace

std::optional<Source> recogniseNumpy(const Path& path, Survey& survey)
{
    if (!survey.isFile(path))
        return std::nullopt;
    const std::string_view head = survey.open(path).head();
    const bool isArchive =
        head.starts_with("PK") && (path.extension() == ".npz" || firstZipName(head).ends_with(".npy"));
    return isArchive || head.starts_with(npyMagic) ? std::optional(numpySource(path)) : std::nullopt;
}

std::vector<Source> numpyAmong(const Path& /*folder*/, std::vector<Path>& files, Survey& /*survey*/)
{
    std::vector<Source> found;
    std::erase_if(files, [&found](const Path& file) {
        const bool isNumpy = file.extension() == ".npy" || file.extension() == ".npz";
        if (isNumpy)
            found.push_back(numpySource(file));
        return isNumpy;
    });
    return found;
}

} // namespace tensorscope
