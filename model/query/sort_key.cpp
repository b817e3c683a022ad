#include "model/query/sort_key.h"

#include <bit>

namespace tensorscope {
namespace {

constexpr char leastMark = 0;
constexpr char numberMark = 1;
constexpr char stringMark = 2;
constexpr char greatestMark = 3;

void appendBigEndian(Buffer& key, std::uint64_t bits, std::size_t bytes)
{
    key.append(bytesOf(__builtin_bswap64(bits)).substr(sizeof bits - bytes));
}

/// The nearest double, and then how far an integer is from that.
void appendNumberKey(Buffer& key, const Number& number)
{
    constexpr std::uint64_t signBit = std::uint64_t{1} << 63;
    constexpr std::int64_t reach = std::int64_t{1} << 55;
    const double nearest = static_cast<double>(number) + 0.0; // Which has no -0.
    const auto bits = std::bit_cast<std::uint64_t>(nearest);
    appendBigEndian(key, bits & signBit ? ~bits : bits | signBit, 8);
    const bool isRounded = number.isInteger() && std::abs(nearest) >= 0x1p53;
    const std::int64_t rest = isRounded ? static_cast<std::int64_t>(number - Number(nearest).floor()) : 0;
    appendBigEndian(key, std::clamp(rest, -reach, reach - 1) + reach, 7);
}

} // namespace

void makeSortKey(const ValueList& value, bool isDescending, Buffer& key)
{
    key.clear();
    if (value.size() > 0 && value.hasStrings()) {
        key.append(stringMark);
        key.append(value.string(0));
    } else if (value.size() > 0 && value.hasNumbers() && !value.number(0).isNan()) {
        key.append(numberMark);
        appendNumberKey(key, value.number(0));
    } else {
        key.append(isDescending ? leastMark : greatestMark);
    }
}

} // namespace tensorscope
