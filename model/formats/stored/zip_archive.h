#pragma once

#include "model/data/problem.h"
#include "model/formats/stored/stored_bytes.h"

namespace tensorscope {

/// The members of a zip archive, or those that are left of one that is cut short.
struct ZipArchive {
    /// Throws Error if it has none.
    ZipArchive(File archive, const Progress& progress);

    /// Null if there is none of that name.
    const ZipMember* find(std::string_view name) const;
    /// Throws Error for one that is encrypted, or compressed in another way than by deflate.
    StoredBytesPtr open(const ZipMember& member, bool hasChecksum = true) const;
    /// All of a member, checked. Throws Damage, also past `limit`.
    Buffer read(const ZipMember& member, std::uint64_t limit, const Progress& progress, bool hasChecksum = true) const;

    File file;
    std::map<std::string, ZipMember, std::less<>> members;
    std::optional<Problem> problem; ///< Set if its directory is lost.
    std::shared_ptr<SpillFile> spill = std::make_shared<SpillFile>();
};

} // namespace tensorscope
