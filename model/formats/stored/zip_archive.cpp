#include "model/formats/stored/zip_archive.h"

#include "model/data/text.h"

namespace tensorscope {

ZipArchive::ZipArchive(File archive, const Progress& progress) : file(std::move(archive))
{
    std::vector<ZipMember> listed;
    try {
        listed = listZip(file, progress);
    } catch (const Damage& damage) {
        problem = {.file = file.path(), .message = damage.what()};
        listed = salvageZip(file, progress);
    }
    if (listed.empty())
        throw Error(about(file.path()), "cannot be read: {}. Copy it again.",
                    problem ? problem->message : "the archive is empty");
    for (ZipMember& member : listed)
        members.emplace(member.name, member);
}

const ZipMember* ZipArchive::find(std::string_view name) const
{
    const auto found = members.find(name);
    return found == members.end() ? nullptr : &found->second;
}

StoredBytesPtr ZipArchive::open(const ZipMember& member, bool hasChecksum) const
{
    if (!member.isReadable)
        throw Error(about(file.path()), "its member {} is encrypted, or compressed in a way that is unsupported.",
                    printable(member.name, 200));
    return std::make_shared<StoredBytes>(file, member, hasChecksum, spill);
}

Buffer ZipArchive::read(const ZipMember& member, std::uint64_t limit, const Progress& progress, bool hasChecksum) const
{
    if (member.size > limit)
        throw PastLimit("{} is past the limit of {} MiB", printable(member.name, 200), limit / MiB);
    try {
        const StoredBytesPtr bytes = open(member, hasChecksum);
        Buffer all = bytes->read(0, member.size, progress);
        bytes->check(progress);
        return all;
    } catch (const Damage&) {
        throw Damage("{} is cut short, or does not match its checksum", printable(member.name, 200));
    }
}

} // namespace tensorscope
