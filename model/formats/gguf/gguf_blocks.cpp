#include "model/formats/gguf/gguf_blocks.h"

#include "model/data/small_float.h"
#include "model/io/buffer.h"
#include <array>
#include <cmath>

namespace tensorscope {
namespace {

using Byte = std::uint8_t;

template <typename T>
T fieldAt(const Byte* bytes)
{
    return load<T>(reinterpret_cast<const char*>(bytes));
}

float halfAt(const Byte* bytes)
{
    static const std::vector<float> values = [] {
        std::vector<float> all(1 << 16);
        for (std::uint32_t bits = 0; bits < all.size(); ++bits)
            all[bits] = smallFloatValue(DType::Float16, bits);
        return all;
    }();
    return values[fieldAt<std::uint16_t>(bytes)];
}

/// Fills `Count` values with scale * level(i) + offset.
template <int Count, typename Level>
void scaleLevels(float* out, float scale, float offset, Level level)
{
    std::array<std::int8_t, Count> levels; // Apart from `out`, which could else be the block itself.
#pragma omp simd
    for (int i = 0; i < Count; ++i)
        levels[i] = static_cast<std::int8_t>(level(i));
#pragma omp simd
    for (int i = 0; i < Count; ++i)
        out[i] = scale * static_cast<float>(levels[i]) + offset;
}

/// 32 values in 16 bytes: the low halves of those, and then the high ones.
template <typename Level>
void scaleNibbles(const Byte* packed, float* out, float scale, float offset, Level level)
{
    scaleLevels<16>(out, scale, offset, [&](int i) { return level(packed[i] & 15, i); });
    scaleLevels<16>(out + 16, scale, offset, [&](int i) { return level(packed[i] >> 4, i + 16); });
}

constexpr float noOffset = -0.0F; // Adding it changes nothing, not even the sign of a zero.
constexpr std::array<std::int8_t, 16> nonLinearLevels = {-127, -104, -83, -65, -49, -35, -22, -10,
                                                         1,    13,   25,  38,  53,  69,  89,  113};

void decodeQ4_0(const Byte* block, float* out)
{
    scaleNibbles(block + 2, out, halfAt(block), noOffset, [](int nibble, int) { return nibble - 8; });
}

void decodeQ4_1(const Byte* block, float* out)
{
    scaleNibbles(block + 4, out, halfAt(block), halfAt(block + 2), [](int nibble, int) { return nibble; });
}

void decodeQ5_0(const Byte* block, float* out)
{
    const auto fifthBits = fieldAt<std::uint32_t>(block + 2);
    scaleNibbles(block + 6, out, halfAt(block), noOffset,
                 [fifthBits](int nibble, int i) { return (nibble | static_cast<int>(fifthBits >> i & 1) << 4) - 16; });
}

void decodeQ5_1(const Byte* block, float* out)
{
    const auto fifthBits = fieldAt<std::uint32_t>(block + 4);
    scaleNibbles(block + 8, out, halfAt(block), halfAt(block + 2),
                 [fifthBits](int nibble, int i) { return nibble | static_cast<int>(fifthBits >> i & 1) << 4; });
}

void decodeQ8_0(const Byte* block, float* out)
{
    scaleLevels<32>(out, halfAt(block), noOffset, [block](int i) { return block[2 + i]; });
}

void decodeQ8_K(const Byte* block, float* out)
{
    scaleLevels<256>(out, fieldAt<float>(block), noOffset, [block](int i) { return block[4 + i]; });
}

/// In the K types, two-bit fields come as planes of 32 bytes: their lowest fields first, then the next, for 128 values.
int twoBitsAt(const Byte* planes, int group, int i)
{
    return planes[group / 8 * 32 + group % 2 * 16 + i] >> (group / 2 % 4 * 2) & 3;
}

void decodeQ2_K(const Byte* block, float* out)
{
    const float scale = halfAt(block + 80);
    const float least = halfAt(block + 82);
    for (int group = 0; group < 16; ++group, out += 16)
        scaleLevels<16>(out, scale * static_cast<float>(block[group] & 15),
                        -least * static_cast<float>(block[group] >> 4),
                        [&](int i) { return twoBitsAt(block + 16, group, i); });
}

void decodeQ3_K(const Byte* block, float* out)
{
    const Byte* scales = block + 96;
    const float scale = halfAt(block + 108);
    for (int group = 0; group < 16; ++group, out += 16) {
        const int low = scales[group % 8] >> (group / 8 * 4) & 15;
        const int high = scales[8 + group % 4] >> (group / 4 * 2) & 3;
        scaleLevels<16>(out, scale * static_cast<float>((low | high << 4) - 32), noOffset, [&](int i) {
            const int third = block[group % 2 * 16 + i] >> (group / 2) & 1;
            return twoBitsAt(block + 32, group, i) + 4 * third - 4;
        });
    }
}

/// Q4_K and Q5_K: eight groups of 32 values, each with six bits of scale and six of minimum.
template <typename FifthBit>
void decodeWithMinima(const Byte* block, const Byte* nibbles, float* out, FifthBit fifthBit)
{
    const float scale = halfAt(block);
    const float least = halfAt(block + 2);
    const Byte* packed = block + 4;
    for (int group = 0; group < 8; ++group, out += 32) {
        const int own = group < 4 ? packed[group] & 63 : (packed[group + 4] & 15) | (packed[group - 4] >> 6 << 4);
        const int minimum = group < 4 ? packed[group + 4] & 63 : (packed[group + 4] >> 4) | (packed[group] >> 6 << 4);
        scaleLevels<32>(out, scale * static_cast<float>(own), -least * static_cast<float>(minimum), [&](int i) {
            return (nibbles[group / 2 * 32 + i] >> (group % 2 * 4) & 15) | fifthBit(group, i) << 4;
        });
    }
}

void decodeQ4_K(const Byte* block, float* out)
{
    decodeWithMinima(block, block + 16, out, [](int, int) { return 0; });
}

void decodeQ5_K(const Byte* block, float* out)
{
    decodeWithMinima(block, block + 48, out, [block](int group, int i) { return block[16 + i] >> group & 1; });
}

void decodeQ6_K(const Byte* block, float* out)
{
    const float scale = halfAt(block + 208);
    for (int group = 0; group < 16; ++group, out += 16) {
        scaleLevels<16>(out, scale * static_cast<float>(static_cast<std::int8_t>(block[192 + group])), noOffset,
                        [&](int i) {
                            const int low = block[group / 8 * 64 + group % 4 * 16 + i] >> (group / 4 % 2 * 4) & 15;
                            return (low | twoBitsAt(block + 128, group, i) << 4) - 32;
                        });
    }
}

void decodeIq4Nl(const Byte* block, float* out)
{
    scaleNibbles(block + 2, out, halfAt(block), noOffset, [](int nibble, int) { return nonLinearLevels[nibble]; });
}

void decodeIq4Xs(const Byte* block, float* out)
{
    const auto highBits = fieldAt<std::uint16_t>(block + 2);
    const Byte* packed = block + 8;
    for (int group = 0; group < 8; ++group, out += 32, packed += 16) {
        const int own = (block[4 + group / 2] >> (group % 2 * 4) & 15) | (highBits >> (2 * group) & 3) << 4;
        scaleNibbles(packed, out, halfAt(block) * static_cast<float>(own - 32), noOffset,
                     [](int nibble, int) { return nonLinearLevels[nibble]; });
    }
}

/// A byte is a fraction whose digits in base 3 are the values.
template <int Count>
float* scaleTrits(const Byte* packed, int digits, float scale, float* out)
{
    for (int digit = 0, power = 1; digit < digits; ++digit, power *= 3, out += Count)
        scaleLevels<Count>(out, scale, noOffset, [&](int i) { return ((packed[i] * power & 255) * 3 >> 8) - 1; });
    return out;
}

void decodeTq1_0(const Byte* block, float* out)
{
    const float scale = halfAt(block + 52);
    out = scaleTrits<32>(block, 5, scale, out);
    out = scaleTrits<16>(block + 32, 5, scale, out);
    scaleTrits<4>(block + 48, 4, scale, out);
}

void decodeTq2_0(const Byte* block, float* out)
{
    const float scale = halfAt(block + 64);
    for (int group = 0; group < 16; ++group, out += 16)
        scaleLevels<16>(out, scale, noOffset, [&](int i) { return twoBitsAt(block, group, i) - 1; });
}

/// Four-bit floats, here doubled to make them whole, under a power of two.
void decodeMxfp4(const Byte* block, float* out)
{
    static constexpr std::array<std::int8_t, 16> doubled = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};
    scaleNibbles(block + 1, out, std::ldexp(1.0F, block[0] - 128), noOffset,
                 [](int nibble, int) { return doubled[nibble]; });
}

constexpr auto ggmlTypes = std::to_array<GgmlType>({
    {0, "F32", 1, 4, nullptr, DType::Float32},
    {1, "F16", 1, 2, nullptr, DType::Float16},
    {2, "Q4_0", 32, 18, decodeQ4_0},
    {3, "Q4_1", 32, 20, decodeQ4_1},
    {6, "Q5_0", 32, 22, decodeQ5_0},
    {7, "Q5_1", 32, 24, decodeQ5_1},
    {8, "Q8_0", 32, 34, decodeQ8_0},
    {9, "Q8_1", 32, 36},
    {10, "Q2_K", 256, 84, decodeQ2_K},
    {11, "Q3_K", 256, 110, decodeQ3_K},
    {12, "Q4_K", 256, 144, decodeQ4_K},
    {13, "Q5_K", 256, 176, decodeQ5_K},
    {14, "Q6_K", 256, 210, decodeQ6_K},
    {15, "Q8_K", 256, 292, decodeQ8_K},
    {16, "IQ2_XXS", 256, 66},
    {17, "IQ2_XS", 256, 74},
    {18, "IQ3_XXS", 256, 98},
    {19, "IQ1_S", 256, 50},
    {20, "IQ4_NL", 32, 18, decodeIq4Nl},
    {21, "IQ3_S", 256, 110},
    {22, "IQ2_S", 256, 82},
    {23, "IQ4_XS", 256, 136, decodeIq4Xs},
    {24, "I8", 1, 1, nullptr, DType::Int8},
    {25, "I16", 1, 2, nullptr, DType::Int16},
    {26, "I32", 1, 4, nullptr, DType::Int32},
    {27, "I64", 1, 8, nullptr, DType::Int64},
    {28, "F64", 1, 8, nullptr, DType::Float64},
    {29, "IQ1_M", 256, 56},
    {30, "BF16", 1, 2, nullptr, DType::BFloat16},
    {34, "TQ1_0", 256, 54, decodeTq1_0},
    {35, "TQ2_0", 256, 66, decodeTq2_0},
    {39, "MXFP4", 32, 17, decodeMxfp4},
});

} // namespace

const GgmlType* findGgmlType(std::uint32_t number)
{
    const auto* found = std::ranges::find(ggmlTypes, number, &GgmlType::number);
    return found == ggmlTypes.end() ? nullptr : found;
}

} // namespace tensorscope
