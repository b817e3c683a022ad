#include "model/data/varints.h"

#include "model/data/kernels.h"
#include "model/io/wire.h"

namespace tensorscope {

bool decodeVarints(std::string_view packed, Buffer& out)
{
    constexpr std::size_t roundValues = 1200; // More than one round of both loops can write.
    constexpr int scalarValues = 32;
    const std::size_t before = out.size();
    while (!packed.empty()) {
        const std::size_t room = std::min(packed.size() + 16, roundValues) * sizeof(std::uint64_t);
        auto* next = reinterpret_cast<std::uint64_t*>(out.room(room));
        const std::size_t count = packed.size() > 64 ? kernels().takeShortVarints(packed, next) : 0;
        next += count;
        for (int i = 0; count < 1024 && i < scalarValues && !packed.empty(); ++i) {
            const std::optional<std::uint64_t> value = wire::takeVarint(packed);
            if (!value) {
                out.resize(before);
                return false;
            }
            *next++ = *value;
        }
        out.endAt(reinterpret_cast<const char*>(next));
    }
    return true;
}

} // namespace tensorscope
