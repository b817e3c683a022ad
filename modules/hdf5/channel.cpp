#include "modules/hdf5/channel.h"

#include <sys/time.h>

#include <cstdio>
#include <cstring>
#include <map>

namespace tensorscope::channel {
namespace {

void receiveBytes(void* out, std::size_t count)
{
    std::fflush(stdout);
    if (std::fread(out, 1, count, stdin) != count)
        std::_Exit(1);
}

void fetch(std::uint64_t offset, std::span<char> out)
{
    send({{"read", offset}, {"count", out.size()}});
    receiveBytes(out.data(), out.size());
}

} // namespace

nlohmann::json receive()
{
    std::uint64_t size = 0;
    receiveBytes(&size, sizeof size);
    std::string bytes(size, '\0');
    receiveBytes(bytes.data(), size);
    return nlohmann::json::from_cbor(bytes);
}

void send(const nlohmann::json& message)
{
    const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(message);
    const std::uint64_t size = bytes.size();
    std::fwrite(&size, sizeof size, 1, stdout);
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    if (message.contains("read"))
        return;
    // Each result earns more time. A file that sends the library in circles gives none, and the signal ends it.
    constexpr itimerval patience = {.it_value = {.tv_sec = 5}};
    ::setitimer(ITIMER_PROF, &patience, nullptr);
    std::fflush(stdout);
}

void read(std::uint64_t offset, std::span<char> out)
{
    // The library reads a few bytes at a time, mostly next to earlier ones.
    constexpr std::uint64_t blockSize = 16 * 1024;
    static std::map<std::uint64_t, std::string> blocks;
    if (out.size() > blockSize)
        return fetch(offset, out);
    if (blocks.size() > 1024)
        blocks.clear();
    while (!out.empty()) {
        std::string& block = blocks[offset / blockSize];
        if (block.empty()) {
            block.resize(blockSize);
            fetch(offset / blockSize * blockSize, block);
        }
        const std::size_t count = block.copy(out.data(), out.size(), offset % blockSize);
        offset += count;
        out = out.subspan(count);
    }
}

} // namespace tensorscope::channel
