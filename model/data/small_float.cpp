#include "model/data/small_float.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace tensorscope {
namespace {

struct FloatFormat {
    enum class Specials : std::uint8_t { Ieee, NanAtTop, NanAtNegativeZero, None };

    int exponentBits;
    int mantissaBits;
    int bias;
    Specials specials;

    std::uint32_t signBit() const { return 1U << (exponentBits + mantissaBits); }
    std::uint32_t largestFinite() const
    {
        if (specials == Specials::Ieee)
            return signBit() - (1U << mantissaBits) - 1;
        return signBit() - (specials == Specials::NanAtTop ? 2 : 1);
    }
};

FloatFormat formatOf(DType dtype)
{
    using enum FloatFormat::Specials;
    switch (dtype) {
    case DType::BFloat16: return {8, 7, 127, Ieee};
    case DType::Float8E5M2: return {5, 2, 15, Ieee};
    case DType::Float8E4M3Fn: return {4, 3, 7, NanAtTop};
    case DType::Float8E4M3Fnuz: return {4, 3, 8, NanAtNegativeZero};
    case DType::Float8E4M3B11Fnuz: return {4, 3, 11, NanAtNegativeZero};
    case DType::Float8E5M2Fnuz: return {5, 2, 16, NanAtNegativeZero};
    case DType::Float4E2M1Fn: return {2, 1, 1, None};
    default: return {5, 10, 15, Ieee};
    }
}

[[gnu::always_inline]] inline std::uint32_t nearestBits(const FloatFormat& format, double value)
{
    using enum FloatFormat::Specials;
    const std::uint32_t sign =
        format.signBit() * static_cast<std::uint32_t>(std::signbit(value)); // A branch would be a coin toss.
    const std::uint32_t nan = format.specials == NanAtNegativeZero ? format.signBit() : format.signBit() - 1;
    if (std::isnan(value))
        return nan;

    // Adding a power of two whose last place is the result's last place makes the processor do the rounding, and
    // leaves the significand in the low bits.
    const double size = std::min(std::abs(value), 0x1p200);
    const int exponent = std::max(static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023, 1 - format.bias);
    const auto shifter = static_cast<std::uint64_t>(exponent + 1023 + 52 - format.mantissaBits) << 52;
    const auto significand =
        static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(size + std::bit_cast<double>(shifter)));
    const std::uint32_t magnitude =
        significand + (static_cast<std::uint32_t>(exponent + format.bias - 1) << format.mantissaBits);
    if (magnitude > format.largestFinite())
        return format.specials == Ieee ? sign | (format.largestFinite() + 1) : nan;
    return magnitude == 0 && format.specials == NanAtNegativeZero ? 0 : sign | magnitude;
}

} // namespace

float smallFloatValue(DType dtype, std::uint32_t bits)
{
    using enum FloatFormat::Specials;
    if (dtype == DType::Float8E8M0Fnu) // It has an exponent and nothing else.
        return bits == 255 ? std::numeric_limits<float>::quiet_NaN() : std::ldexp(1.0F, static_cast<int>(bits) - 127);
    const FloatFormat format = formatOf(dtype);
    const std::uint32_t magnitude = bits & (format.signBit() - 1);
    const float sign = bits & format.signBit() ? -1.0F : 1.0F;
    if (format.specials == Ieee && magnitude == format.largestFinite() + 1)
        return sign * std::numeric_limits<float>::infinity();
    if (magnitude > format.largestFinite() || (format.specials == NanAtNegativeZero && bits == format.signBit()))
        return std::numeric_limits<float>::quiet_NaN();
    const int exponent = std::max(1, static_cast<int>(magnitude >> format.mantissaBits));
    const std::uint32_t significand = magnitude - (static_cast<std::uint32_t>(exponent - 1) << format.mantissaBits);
    return sign * std::ldexp(static_cast<float>(significand), exponent - format.bias - format.mantissaBits);
}

std::uint32_t smallFloatBits(DType dtype, double value)
{
    return nearestBits(formatOf(dtype), value);
}

void storeSmallFloats(DType dtype, std::span<const double> values, char* out)
{
    const auto narrow = [format = formatOf(dtype)](double value) { return nearestBits(format, value); };
    if (widthOf(dtype) == 2)
        std::ranges::transform(values, reinterpret_cast<std::uint16_t*>(out), narrow);
    else
        std::ranges::transform(values, reinterpret_cast<std::uint8_t*>(out), narrow);
}

} // namespace tensorscope
