#include "model/data/simd/conversions.h"

#include "model/io/wire.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/data/simd/conversions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorscope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Runs `widen` over 16-bit items, each in the low half of a 32-bit lane, and stores the lanes as floats.
template <typename Widen>
HWY_INLINE void widenHalves(std::span<const std::uint16_t> items, float* out, Widen widen)
{
    const auto step = [&](auto words, std::size_t i) HWY_ATTR {
        const hn::Rebind<std::uint16_t, decltype(words)> halves;
        const hn::Rebind<float, decltype(words)> floats;
        hn::StoreU(hn::BitCast(floats, widen(words, hn::PromoteTo(words, hn::LoadU(halves, &items[i])))), floats,
                   out + i);
    };
    const hn::ScalableTag<std::uint32_t> full;
    std::size_t i = 0;
    for (; i + hn::Lanes(full) <= items.size(); i += hn::Lanes(full))
        step(full, i);
    for (; i < items.size(); ++i)
        step(hn::CappedTag<std::uint32_t, 1>(), i);
}

void widenBFloat16(std::span<const std::uint16_t> items, float* out)
{
    widenHalves(items, out, [](auto, auto bits) HWY_ATTR { return hn::ShiftLeft<16>(bits); });
}

/// Highway's own conversion loses NaN and infinity on targets without the instruction.
void widenFloat16(std::span<const std::uint16_t> items, float* out)
{
    widenHalves(items, out, [](auto words, auto bits) HWY_ATTR {
        const hn::Rebind<float, decltype(words)> floats;
        const auto magnitude = hn::And(bits, hn::Set(words, 0x7fff));
        const auto normal = hn::Add(hn::ShiftLeft<13>(magnitude), hn::Set(words, (127 - 15) << 23));
        const auto special = hn::Or(normal, hn::Set(words, 0x7f800000));
        // A subnormal is 0.5 plus its bits in the last places, less 0.5.
        const auto half = hn::Set(floats, 0.5F);
        const auto subnormal = hn::BitCast(words, hn::Sub(hn::Or(half, hn::BitCast(floats, magnitude)), half));
        const auto finite = hn::IfThenElse(hn::Lt(magnitude, hn::Set(words, 0x0400)), subnormal, normal);
        const auto result = hn::IfThenElse(hn::Lt(magnitude, hn::Set(words, 0x7c00)), finite, special);
        return hn::Or(result, hn::ShiftLeft<16>(hn::Xor(bits, magnitude)));
    });
}

/// Bit i says whether byte i of 64 is the last of a varint.
HWY_INLINE std::uint64_t varintEnds(const char* bytes)
{
    const hn::CappedTag<std::int8_t, 64> tag;
    std::uint64_t continued = 0;
    for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
        const auto lanes = hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(bytes + i));
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, hn::Lt(lanes, hn::Zero(tag)), reinterpret_cast<std::uint8_t*>(&bits));
        continued |= bits << i;
    }
    return ~continued;
}

/// Each word starts with a varint of at most eight bytes; replaces it by its value. May touch a vector past `count`.
HWY_INLINE void squeezeVarints(std::uint64_t* words, std::size_t count)
{
    const hn::CappedTag<std::uint64_t, 8> tag;
    const auto all = [&](std::uint64_t bits) HWY_ATTR { return hn::Set(tag, bits); };
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
        auto word = hn::LoadU(tag, words + i);
        const auto ends = hn::AndNot(word, all(0x8080808080808080));
        word = hn::And(word, hn::Xor(ends, hn::Sub(ends, all(1))));
        word =
            hn::Or(hn::And(word, all(0x007f007f007f007f)), hn::ShiftRight<1>(hn::And(word, all(0x7f007f007f007f00))));
        word =
            hn::Or(hn::And(word, all(0x00003fff00003fff)), hn::ShiftRight<2>(hn::And(word, all(0x3fff00003fff0000))));
        word =
            hn::Or(hn::And(word, all(0x000000000fffffff)), hn::ShiftRight<4>(hn::And(word, all(0x0fffffff00000000))));
        hn::StoreU(word, tag, words + i);
    }
}

/// Decodes from the front of `packed` until it meets a long varint or nears the end. Returns the number of values.
std::size_t decodeShortVarints(std::string_view& packed, std::uint64_t* out)
{
    std::size_t count = 0;
    while (packed.size() >= 64 + sizeof(std::uint64_t) && count < 1024) {
        const std::uint64_t ends = varintEnds(packed.data());
        std::uint64_t longRuns = ~ends & (~ends >> 1);
        longRuns &= longRuns >> 2;
        longRuns &= longRuns >> 4;
        if (longRuns != 0)
            break;
        // Finding each start from a mask, not from the byte before, leaves no branch that depends on the data.
        const int used = 64 - std::countl_zero(ends);
        std::uint64_t starts = (ends << 1) | 1;
        std::uint64_t* word = out + count;
        count += std::popcount(ends);
        for (; word < out + count; word += 8) {
#pragma GCC unroll 8
            for (int i = 0; i < 8; ++i, starts &= starts - 1)
                word[i] = load<std::uint64_t>(packed.data() + std::countr_zero(starts));
        }
        packed.remove_prefix(used);
    }
    squeezeVarints(out, count);
    return count;
}

} // namespace tensorscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::simd {

HWY_EXPORT(widenBFloat16);
HWY_EXPORT(widenFloat16);
HWY_EXPORT(decodeShortVarints);

void widenBFloat16(std::span<const std::uint16_t> items, float* out)
{
    HWY_DYNAMIC_DISPATCH(widenBFloat16)(items, out);
}

void widenFloat16(std::span<const std::uint16_t> items, float* out)
{
    HWY_DYNAMIC_DISPATCH(widenFloat16)(items, out);
}

bool decodeVarints(std::string_view packed, Buffer& out)
{
    constexpr std::size_t roundValues = 1200; // More than one round of both loops can write.
    constexpr int scalarValues = 32;
    const std::size_t before = out.size();
    while (!packed.empty()) {
        const std::size_t room = std::min(packed.size() + 16, roundValues) * sizeof(std::uint64_t);
        auto* next = reinterpret_cast<std::uint64_t*>(out.room(room));
        const std::size_t count = packed.size() > 64 ? HWY_DYNAMIC_DISPATCH(decodeShortVarints)(packed, next) : 0;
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

} // namespace tensorscope::simd
#endif
