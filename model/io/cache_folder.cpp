#include "model/io/cache_folder.h"

#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/path.h"
#include "model/io/process.h"
#include "model/io/sink.h"

#include <fcntl.h>

namespace tensorscope::cache {
namespace {

Path entryPath(std::string_view key)
{
    return folder() / fmt::format("{:016x}", hash64(key));
}

} // namespace

Path folder()
{
    return userFolder("XDG_CACHE_HOME", ".cache");
}

std::optional<File> find(std::string_view key)
{
    try {
        return File(entryPath(key), Progress());
    } catch (const Error&) {
        return std::nullopt;
    }
}

void store(std::string_view key, const std::function<void(Sink&)>& write)
{
    std::error_code ignored;
    const Path path = entryPath(key);
    std::filesystem::create_directories(path.parent_path(), ignored);
    // Entries hold pieces of users' data, so only their owner may read them; mkostemp sees to that.
    std::string partial = path.string() + ".XXXXXX";
    try {
        FileSink sink(Descriptor(::mkostemp(partial.data(), O_CLOEXEC)), partial);
        write(sink);
        sink.close();
        std::filesystem::rename(partial, path, ignored);
    } catch (const Error&) {
        std::filesystem::remove(partial, ignored);
    }
}

void trim(std::uint64_t cap)
{
    std::error_code ignored;
    std::vector<std::tuple<std::filesystem::file_time_type, std::uint64_t, Path>> entries;
    for (std::filesystem::directory_iterator entry(folder(), ignored), end; entry != end; entry.increment(ignored)) {
        if (const std::uintmax_t size = entry->file_size(ignored); !ignored)
            entries.emplace_back(entry->last_write_time(ignored), size, entry->path());
    }
    std::ranges::sort(entries, std::greater());
    std::uint64_t total = 0;
    for (const auto& [time, size, path] : entries) {
        total += size;
        if (total > cap)
            std::filesystem::remove(path, ignored);
    }
}

} // namespace tensorscope::cache
