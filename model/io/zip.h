#pragma once

#include "model/io/file.h"
#include "model/io/sink.h"

#include <functional>
#include <optional>
#include <vector>

/// As much of zip as archives of tensors need. Libraries hide where a member's bytes lie, which reading any box of it
/// depends on, and want to pull their input, where our writers push it.
namespace tensorscope {

inline constexpr std::size_t zipBlockBytes = MiB;

struct ZipMember {
    std::string name;
    std::uint64_t offset = 0; ///< Of its data.
    std::uint64_t storedSize = 0;
    std::uint64_t size = 0;
    std::uint32_t crc = 0;
    bool deflated = false;
    bool isReadable = true; ///< Not if it is encrypted, or compressed in another way.
    bool isCut = false;     ///< The archive ends within it, so its sizes are those of what is left.
};

/// The name in the header that `head` starts with.
std::string_view firstZipName(std::string_view head);

/// These throw Damage.
std::vector<ZipMember> listZip(const File& file, const Progress& progress);
/// For an archive that has lost its directory: the members that can be found from its start.
std::vector<ZipMember> salvageZip(const File& file, const Progress& progress);
/// Up to `count` of a member's first bytes, unchecked.
Buffer readZipStart(const File& file, const ZipMember& member, std::size_t count, const Progress& progress);
/// All of a member in blocks of zipBlockBytes, checked at the end.
void readZipMember(const File& file, const ZipMember& member, const std::function<void(std::string_view)>& consume,
                   const Progress& progress);

/// Writes members without compression, in the 64-bit form, front to back.
class ZipWriter final : public Sink {
public:
    explicit ZipWriter(FileSink& file) : m_file(file) {}

    void beginMember(const std::string& name);
    /// Adds to the current member.
    void write(std::string_view bytes) override;
    void finish();

private:
    void endMember();

    FileSink& m_file;
    std::vector<ZipMember> m_members; ///< Here the offset is that of the header.
};

} // namespace tensorscope
