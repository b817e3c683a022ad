#include "model/io/zip.h"

#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/inflater.h"

namespace tensorscope {
namespace {

constexpr std::string_view localMark = "PK\3\4";
constexpr std::string_view centralMark = "PK\1\2";
constexpr std::string_view endMark = "PK\5\6";
constexpr std::string_view end64Mark = "PK\6\6";
constexpr std::string_view locator64Mark = "PK\6\7";
constexpr std::size_t localHeaderBytes = 30;
constexpr std::size_t centralHeaderBytes = 46;
constexpr std::uint16_t deflateMethod = 8;
constexpr std::uint32_t seeExtraField = 0xffffffff;

template <typename T>
T zipField(std::string_view bytes, std::size_t offset)
{
    if (offset > bytes.size() || sizeof(T) > bytes.size() - offset)
        throw Damage("the archive's directory is cut short");
    return load<T>(&bytes[offset]);
}

bool isReadableMember(std::uint16_t flags, std::uint16_t method)
{
    const bool isEncrypted = (flags & 1) != 0;
    return (method == 0 || method == deflateMethod) && !isEncrypted;
}

Buffer readDirectory(const File& file, const Progress& progress)
{
    const Buffer tail = file.read(file.size() - std::min<std::uint64_t>(file.size(), 66 * KiB), 66 * KiB, progress);
    const std::size_t end = tail.view().rfind(endMark);
    if (end == std::string_view::npos)
        throw Damage("the archive has no directory at its end, so it is probably cut short");
    if (end >= 20 && tail.view().substr(end - 20).starts_with(locator64Mark)) {
        const Buffer record = file.read(zipField<std::uint64_t>(tail.view(), end - 12), 56, progress);
        return file.read(zipField<std::uint64_t>(record.view(), 48), zipField<std::uint64_t>(record.view(), 40),
                         progress);
    }
    return file.read(zipField<std::uint32_t>(tail.view(), end + 16), zipField<std::uint32_t>(tail.view(), end + 12),
                     progress);
}

void applyExtraFields(std::string_view extra, ZipMember& member)
{
    for (std::size_t offset = 0; offset + 4 <= extra.size(); offset += 4 + zipField<std::uint16_t>(extra, offset + 2)) {
        if (zipField<std::uint16_t>(extra, offset) != 1)
            continue;
        std::size_t next = offset + 4;
        for (std::uint64_t* value : {&member.size, &member.storedSize, &member.offset}) {
            if (*value == seeExtraField)
                *value = zipField<std::uint64_t>(extra, std::exchange(next, next + 8));
        }
    }
}

/// A function that gives the next bytes of a member.
std::function<Buffer(std::size_t)> memberReader(const File& file, const ZipMember& member, const Progress& progress)
{
    const auto stored = [&file, &member, &progress, done = std::make_shared<std::uint64_t>()](std::size_t count) {
        Buffer bytes =
            file.read(member.offset + *done, std::min<std::uint64_t>(count, member.storedSize - *done), progress);
        *done += bytes.size();
        return bytes;
    };
    if (!member.deflated)
        return stored;
    const auto inflater = std::make_shared<Inflater>(
        Inflater::Wrapper::None, [stored, input = Buffer()]() mutable { return (input = stored(64 * KiB)).view(); });
    return [inflater](std::size_t count) { return inflater->read(count); };
}

/// A writer that streams gives a member's sizes only after its bytes. This finds them by their mark and the size that
/// they must state there, and returns the offset past them.
std::optional<std::uint64_t> readDescriptor(const File& file, ZipMember& member, const Progress& progress)
{
    constexpr std::string_view mark = "PK\7\b";
    constexpr std::size_t longest = 28; // In the 64-bit form, with the mark of the next header.
    for (std::uint64_t start = member.offset, step = 4 * KiB; start < file.size();
         start += step, step = std::min<std::uint64_t>(2 * step, MiB)) {
        const Buffer block = file.read(start, step + longest, progress);
        for (std::size_t at = block.view().find(mark); at < step; at = block.view().find(mark, at + 1)) {
            const std::string_view fields = block.view().substr(at, longest);
            const std::uint64_t storedSize = start + at - member.offset;
            if (fields.size() < 16 || zipField<std::uint32_t>(fields, 8) != static_cast<std::uint32_t>(storedSize))
                continue;
            const bool isWide = fields.size() >= 24 && !fields.substr(16).starts_with("PK");
            member.crc = zipField<std::uint32_t>(fields, 4);
            member.storedSize = storedSize;
            member.size = isWide ? zipField<std::uint64_t>(fields, 16) : zipField<std::uint32_t>(fields, 12);
            return start + at + (isWide ? 24 : 16);
        }
    }
    return std::nullopt;
}

template <typename... Fields>
std::string packed(Fields... fields)
{
    return (std::string(bytesOf(fields)) + ...);
}

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

/// What the local and the central header share: version 4.5, UTF-8 names, no compression, 1 January 1980.
std::string commonHeader(const ZipMember& member, U16 extraBytes)
{
    return packed(U16{45}, U16{0x800}, U16{0}, U16{0}, U16{0x21}, member.crc, seeExtraField, seeExtraField,
                  static_cast<U16>(member.name.size()), extraBytes);
}

std::string localHeader(const ZipMember& member)
{
    return std::string(localMark) + commonHeader(member, 20) + member.name +
           packed(U16{1}, U16{16}, member.size, member.size);
}

} // namespace

std::string_view firstZipName(std::string_view head)
{
    return head.size() < localHeaderBytes ? std::string_view() : head.substr(localHeaderBytes, load<U16>(&head[26]));
}

std::vector<ZipMember> listZip(const File& file, const Progress& progress)
{
    const Buffer directory = readDirectory(file, progress);
    std::vector<ZipMember> members;
    for (std::string_view rest = directory.view(); !rest.empty();) {
        const std::size_t nameBytes = zipField<U16>(rest, 28);
        const std::size_t extraBytes = zipField<U16>(rest, 30);
        const std::size_t total = centralHeaderBytes + nameBytes + extraBytes + zipField<U16>(rest, 32);
        if (!rest.starts_with(centralMark) || total > rest.size())
            throw Damage("the archive's directory is malformed");
        const auto method = zipField<U16>(rest, 10);
        ZipMember member{std::string(rest.substr(centralHeaderBytes, nameBytes)),
                         zipField<U32>(rest, 42),
                         zipField<U32>(rest, 20),
                         zipField<U32>(rest, 24),
                         zipField<U32>(rest, 16),
                         method != 0,
                         isReadableMember(zipField<U16>(rest, 8), method)};
        applyExtraFields(rest.substr(centralHeaderBytes + nameBytes, extraBytes), member);
        const Buffer local = file.read(member.offset, localHeaderBytes, progress);
        member.offset += localHeaderBytes + zipField<U16>(local.view(), 26) + zipField<U16>(local.view(), 28);
        members.push_back(std::move(member));
        rest.remove_prefix(total);
    }
    return members;
}

std::vector<ZipMember> salvageZip(const File& file, const Progress& progress)
{
    std::vector<ZipMember> members;
    for (std::uint64_t offset = 0;;) {
        const Buffer header = file.read(offset, localHeaderBytes, progress);
        if (header.size() < localHeaderBytes || !header.view().starts_with(localMark))
            return members;
        const auto flags = zipField<U16>(header.view(), 6);
        const auto method = zipField<U16>(header.view(), 8);
        const std::size_t nameBytes = zipField<U16>(header.view(), 26);
        const std::size_t extraBytes = zipField<U16>(header.view(), 28);
        const Buffer rest = file.read(offset + localHeaderBytes, nameBytes + extraBytes, progress);
        if (rest.size() < nameBytes + extraBytes)
            return members;
        ZipMember& member = members.emplace_back(
            ZipMember{std::string(rest.view().substr(0, nameBytes)), 0, zipField<U32>(header.view(), 18),
                      zipField<U32>(header.view(), 22), zipField<U32>(header.view(), 14), method != 0,
                      isReadableMember(flags, method)});
        applyExtraFields(rest.view().substr(nameBytes), member);
        member.offset = offset + localHeaderBytes + rest.size();
        const std::uint64_t left = file.size() - member.offset;
        const bool hasDescriptor = (flags & 8) != 0;
        std::optional<std::uint64_t> end;
        if (hasDescriptor)
            end = readDescriptor(file, member, progress);
        else if (member.storedSize <= left)
            end = member.offset + member.storedSize;
        if (!end) {
            member.storedSize = left;
            member.size = left;
            member.isCut = true;
            return members;
        }
        offset = *end;
    }
}

Buffer readZipStart(const File& file, const ZipMember& member, std::size_t count, const Progress& progress)
{
    return memberReader(file, member, progress)(std::min<std::uint64_t>(count, member.size));
}

void readZipMember(const File& file, const ZipMember& member, const std::function<void(std::string_view)>& consume,
                   const Progress& progress)
{
    const auto read = memberReader(file, member, progress);
    std::uint32_t crc = 0;
    for (std::uint64_t done = 0; done < member.size; done += zipBlockBytes) {
        const std::size_t wanted = std::min<std::uint64_t>(zipBlockBytes, member.size - done);
        const Buffer block = read(wanted);
        if (block.size() < wanted)
            throw Damage("it is cut short");
        crc = zipCrc(block.view(), crc);
        consume(block.view());
    }
    if (crc != member.crc)
        throw Damage("the tensor's bytes do not match its checksum");
}

void ZipWriter::beginMember(const std::string& name)
{
    endMember();
    if (name.size() > std::numeric_limits<U16>::max())
        throw Error("A name of {} bytes is too long for an archive.", name.size());
    m_members.push_back({.name = name, .offset = m_file.size()});
    m_file.write(localHeader(m_members.back()));
}

void ZipWriter::write(std::string_view bytes)
{
    m_members.back().crc = zipCrc(bytes, m_members.back().crc);
    m_members.back().size += bytes.size();
    m_file.write(bytes);
}

void ZipWriter::endMember()
{
    if (!m_members.empty())
        m_file.overwrite(m_members.back().offset, localHeader(m_members.back()));
}

void ZipWriter::finish()
{
    endMember();
    std::string directory;
    for (const ZipMember& member : m_members) {
        directory += std::string(centralMark) + packed(U16{45}) + commonHeader(member, 28) +
                     packed(U16{0}, U16{0}, U16{0}, U32{0}, seeExtraField) + member.name +
                     packed(U16{1}, U16{24}, member.size, member.size, member.offset);
    }
    const U64 start = m_file.size();
    const U64 count = m_members.size();
    const U64 size = directory.size();
    directory += std::string(end64Mark) + packed(U64{44}, U16{45}, U16{45}, U32{0}, U32{0}, count, count, size, start);
    directory += std::string(locator64Mark) + packed(U32{0}, U64{start + size}, U32{1});
    directory += std::string(endMark) + packed(U32{0}, seeExtraField, seeExtraField, seeExtraField, U16{0});
    // NumPy knows an archive without members only by the short ending alone.
    m_file.write(count == 0 ? std::string(endMark) + std::string(18, '\0') : directory);
}

} // namespace tensorscope
