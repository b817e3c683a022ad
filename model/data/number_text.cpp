#include "model/data/number_text.h"

#include "model/data/numbers.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace tensorscope {

namespace {

// Exports write hundreds of millions of short numbers, and fmt spends most of its time mispredicting their lengths.
// The usual ones are laid out here without a branch; fmt writes the rest.

constexpr std::uint32_t hundredMillion = 100'000'000;
constexpr std::uint64_t eightZeros = 0x3030303030303030;

/// The digits of a number below 10^8, one to a byte, the first in the lowest.
std::uint64_t eightDigits(std::uint32_t value)
{
    const std::uint64_t fours = value / 10'000 | std::uint64_t{value % 10'000} << 32;
    const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007f0000007f;
    const std::uint64_t twos = (fours - 100 * hundreds) << 16 | hundreds;
    const std::uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (twos - 10 * tens) << 8 | tens;
}

char* writeLastDigits(char* out, std::uint64_t digits, int count)
{
    const std::uint64_t text = (digits | eightZeros) >> (64 - 8 * count);
    std::memcpy(out, &text, sizeof text);
    return out + count;
}

char* writeShortWhole(char* out, bool isNegative, std::uint32_t magnitude)
{
    *out = '-';
    if (magnitude < 100) { // Within a column this is nearly always so, or nearly never.
        const std::uint32_t tens = magnitude / 10;
        return writeLastDigits(out + isNegative, std::uint64_t{(magnitude - 10 * tens) << 8 | tens} << 48,
                               1 + (tens > 0));
    }
    const std::uint64_t digits = eightDigits(magnitude);
    return writeLastDigits(out + isNegative, digits, 8 - std::countr_zero(digits | std::uint64_t{1} << 56) / 8);
}

constexpr std::array<std::uint32_t, 13> powersOfFive = {1,     5,      25,      125,     625,      3125,     15625,
                                                        78125, 390625, 1953125, 9765625, 48828125, 244140625};

struct Decimal {
    std::uint32_t significand; ///< It may end in zeros.
    int places;
};

/// For a float from 0.0001 up to 2^23. This is Giulietti's Schubfach, which in that range is exact in 64 bits:
/// with so many places that floats are 1 to 10 units apart, at most one multiple of ten reads back as the value, and
/// failing that the nearest unit does.
Decimal shortestDecimal(float value)
{
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const int binaryPlaces = 150 - static_cast<int>(bits >> 23);
    const int places = (binaryPlaces * 1233 >> 12) + 1; // 1233 / 4096 is log10(2).
    const int shift = binaryPlaces - places + 1;
    const std::uint64_t reach = powersOfFive[places]; // Half the way to the next float.
    const std::uint64_t scaled = 2 * ((bits & 0x7fffff) | 0x800000) * reach;

    const std::uint64_t tens = static_cast<std::uint32_t>((scaled + reach) >> shift) / 10 * 10;
    const std::uint64_t nearest = (scaled + (std::uint64_t{1} << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
    const bool tensFit = tens << shift > scaled - reach;
    return {static_cast<std::uint32_t>(nearest + (tens - nearest) * tensFit), places};
}

template <typename T>
[[gnu::noinline]] char* writeAny(char* out, T value, NumberStyle style)
{
    if (!std::isfinite(value)) {
        const std::string_view name = std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
        return fmt::format_to(out, "{0}{1}{0}", style.quotesNonFinite ? "\"" : "", name);
    }
    char* const end = fmt::format_to(out, FMT_COMPILE("{}"), value);
    const bool looksWhole = std::none_of(out, end, [](char character) { return character == '.' || character == 'e'; });
    return std::is_floating_point_v<T> && looksWhole ? std::copy_n(".0", 2, end) : end;
}

/// Takes a few numbers through each step together, since one alone is a chain too long for the processor to overlap.
constexpr std::size_t groupSize = 64;

template <typename T>
struct GroupWriter {
    explicit GroupWriter(std::span<const T> /*group*/) {}

    static char* write(char* out, T value, std::size_t /*index*/, NumberStyle style)
    {
        if constexpr (std::is_same_v<T, std::int64_t>) {
            if (value > -std::int64_t{hundredMillion} && value < hundredMillion)
                return writeShortWhole(out, value < 0, static_cast<std::uint32_t>(std::abs(value)));
        }
        return writeAny(out, value, style);
    }
};

template <>
struct GroupWriter<float> {
    std::array<Decimal, groupSize> fractions;
    std::array<std::uint64_t, groupSize> lastDigits;

    static bool isUsual(float magnitude) { return magnitude >= 1e-4F && magnitude < 0x1p23F; }

    explicit GroupWriter(std::span<const float> group)
    {
        for (std::size_t i = 0; i < group.size(); ++i) {
            const float magnitude = isUsual(std::abs(group[i])) ? std::abs(group[i]) : 1;
            fractions[i] = shortestDecimal(magnitude);
            const int places = std::min(fractions[i].places, 8); // With more, the whole part is 0.
            fractions[i].significand -= static_cast<std::uint32_t>(magnitude) * (powersOfFive[places] << places);
        }
        for (std::size_t i = 0; i < group.size(); ++i)
            lastDigits[i] = eightDigits(fractions[i].significand % hundredMillion);
    }

    char* write(char* out, float value, std::size_t index, NumberStyle style) const
    {
        if (!isUsual(std::abs(value)) && value != 0) [[unlikely]]
            return writeAny(out, value, style);
        out = writeShortWhole(out, std::signbit(value), static_cast<std::uint32_t>(std::abs(value)));
        std::memcpy(out++, ".0000000", 8);
        const auto [fraction, places] = fractions[index];
        const int last = std::min(places, 8);
        out[std::max(places, 9) - 9] = static_cast<char>('0' + fraction / hundredMillion);
        writeLastDigits(out + places - last, lastDigits[index], last);
        return out + std::max(1, places - std::countl_zero(lastDigits[index]) / 8);
    }
};

template <typename T>
[[gnu::flatten]] void appendBlock(Buffer& text, std::span<const T> block, NumberStyle style, std::uint8_t* sizes)
{
    constexpr std::size_t roomForOne = 32;
    std::array<char, 2> separator{};
    style.separator.copy(separator.data(), separator.size());
    for (std::size_t first = 0; first < block.size(); first += groupSize) {
        const std::span group = block.subspan(first, std::min(groupSize, block.size() - first));
        const GroupWriter<T> writer(group);
        char* out = text.room(group.size() * roomForOne);
        for (std::size_t i = 0; i < group.size(); ++i) {
            char* const end = writer.write(out, group[i], i, style);
            if (sizes)
                *sizes++ = static_cast<std::uint8_t>(end - out);
            std::memcpy(end, separator.data(), separator.size());
            out = end + style.separator.size();
        }
        text.endAt(out);
    }
}

} // namespace

void appendNumbers(Buffer& out, Values values, NumberStyle style, std::uint8_t* sizes)
{
    withWorkingType(values.dtype, [&]<typename T>(T) {
        forEachBlock<T>(values, [&](std::span<const T> block) {
            appendBlock(out, block, style, sizes);
            sizes += sizes ? block.size() : 0;
        });
    });
    out.resize(out.size() - (values.size > 0 ? style.separator.size() : 0));
}

} // namespace tensorscope
