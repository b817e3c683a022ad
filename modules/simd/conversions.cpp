#include "modules/simd/highway_kernels.h"

#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/simd/conversions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorscope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step` with a tag and a position: for whole vectors of Lane, and then for each item that is left.
template <typename Lane, typename Step>
HWY_INLINE void forEachVector(std::size_t count, Step step)
{
    const hn::ScalableTag<Lane> full;
    std::size_t i = 0;
    for (; i + hn::Lanes(full) <= count; i += hn::Lanes(full))
        step(full, i);
    for (; i < count; ++i)
        step(hn::CappedTag<Lane, 1>(), i);
}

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
    forEachVector<std::uint32_t>(items.size(), step);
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

/// Runs `narrow` over the magnitudes of floats, as integer lanes, and stores the results with their signs.
template <typename Narrow>
HWY_INLINE void narrowFloats(std::span<const float> items, std::uint16_t* out, Narrow narrow)
{
    const auto step = [&](auto words, std::size_t i) HWY_ATTR {
        const auto bits = hn::BitCast(words, hn::LoadU(hn::Rebind<float, decltype(words)>(), &items[i]));
        const auto magnitude = hn::And(bits, hn::Set(words, 0x7fffffff));
        const auto sign = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 0x8000));
        const auto result = hn::IfThenElse(hn::Gt(magnitude, hn::Set(words, 0x7f800000)), hn::Set(words, 0x7fff),
                                           hn::Or(narrow(words, hn::Min(magnitude, hn::Set(words, 0x7f800000))), sign));
        const hn::Rebind<std::uint16_t, decltype(words)> halves;
        hn::StoreU(hn::DemoteTo(halves, result), halves, out + i);
    };
    forEachVector<std::int32_t>(items.size(), step);
}

/// Drops the low bits of each lane, with ties to even.
template <int Dropped, typename Tag, typename Vector>
HWY_INLINE Vector roundOff(Tag words, Vector bits)
{
    const auto odd = hn::And(hn::ShiftRight<Dropped>(bits), hn::Set(words, 1));
    return hn::ShiftRight<Dropped>(hn::Add(hn::Add(bits, odd), hn::Set(words, (1 << (Dropped - 1)) - 1)));
}

void narrowToBFloat16(std::span<const float> items, std::uint16_t* out)
{
    narrowFloats(items, out, [](auto words, auto magnitude) HWY_ATTR { return roundOff<16>(words, magnitude); });
}

void narrowToFloat16(std::span<const float> items, std::uint16_t* out)
{
    narrowFloats(items, out, [](auto words, auto magnitude) HWY_ATTR {
        const hn::Rebind<float, decltype(words)> floats;
        const auto normal = roundOff<13>(words, hn::Sub(magnitude, hn::Set(words, (127 - 15) << 23)));
        // The last place of 0.5 is that of a subnormal, so adding it does the rounding.
        const auto half = hn::Set(floats, 0.5F);
        const auto subnormal = hn::BitCast(words, hn::Xor(hn::Add(hn::BitCast(floats, magnitude), half), half));
        return hn::IfThenElse(hn::Lt(magnitude, hn::Set(words, (127 - 14) << 23)), subnormal,
                              hn::Min(normal, hn::Set(words, 0x7c00)));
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
std::size_t takeShortVarints(std::string_view& packed, std::uint64_t* out)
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
                std::memcpy(word + i, packed.data() + std::countr_zero(starts), sizeof *word);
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
HWY_EXPORT(narrowToBFloat16);
HWY_EXPORT(narrowToFloat16);
HWY_EXPORT(takeShortVarints);

void HighwayKernels::widenBFloat16(std::span<const std::uint16_t> items, float* out) const
{
    HWY_DYNAMIC_DISPATCH(widenBFloat16)(items, out);
}

void HighwayKernels::widenFloat16(std::span<const std::uint16_t> items, float* out) const
{
    HWY_DYNAMIC_DISPATCH(widenFloat16)(items, out);
}

void HighwayKernels::narrowToBFloat16(std::span<const float> items, std::uint16_t* out) const
{
    HWY_DYNAMIC_DISPATCH(narrowToBFloat16)(items, out);
}

void HighwayKernels::narrowToFloat16(std::span<const float> items, std::uint16_t* out) const
{
    HWY_DYNAMIC_DISPATCH(narrowToFloat16)(items, out);
}

std::size_t HighwayKernels::takeShortVarints(std::string_view& packed, std::uint64_t* out) const
{
    return HWY_DYNAMIC_DISPATCH(takeShortVarints)(packed, out);
}

} // namespace tensorscope::simd
#endif
