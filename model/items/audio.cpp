#include "model/items/audio.h"

#include <sndfile.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>

namespace tensorscope {
namespace {

struct MemoryFile {
    std::string_view bytes;
    sf_count_t position = 0;

    static MemoryFile& of(void* self) { return *static_cast<MemoryFile*>(self); }

    static SF_VIRTUAL_IO callbacks()
    {
        return {
            .get_filelen = [](void* self) -> sf_count_t { return std::ssize(of(self).bytes); },
            .seek =
                [](sf_count_t offset, int whence, void* self) {
                    MemoryFile& file = of(self);
                    const sf_count_t size = std::ssize(file.bytes);
                    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file.position : size;
                    return file.position = base + std::clamp(offset, -base, size - base);
                },
            .read =
                [](void* out, sf_count_t count, void* self) {
                    MemoryFile& file = of(self);
                    const auto copied =
                        static_cast<sf_count_t>(file.bytes.copy(static_cast<char*>(out), count, file.position));
                    file.position += copied;
                    return copied;
                },
            .tell = [](void* self) { return of(self).position; },
        };
    }
};

} // namespace

std::optional<Audio> decodeAudio(std::string_view bytes)
{
    constexpr sf_count_t mostSamples = sf_count_t{1} << 25;
    MemoryFile file{bytes};
    SF_VIRTUAL_IO callbacks = MemoryFile::callbacks();
    SF_INFO format = {};
    static std::mutex opening; // The library notes why an opening failed in variables that all threads share.
    std::unique_lock lock(opening);
    const std::unique_ptr<SNDFILE, decltype(&sf_close)> sound(sf_open_virtual(&callbacks, SFM_READ, &format, &file),
                                                              &sf_close);
    lock.unlock();
    if (!sound || format.channels <= 0 || format.samplerate <= 0)
        return std::nullopt;
    const sf_count_t frames = std::clamp<sf_count_t>(format.frames, 0, mostSamples / format.channels);
    Audio audio{format.samplerate, format.channels, std::vector<float>(frames * format.channels),
                frames == format.frames};
    audio.samples.resize(sf_readf_float(sound.get(), audio.samples.data(), frames) * format.channels);
    return audio;
}

} // namespace tensorscope
