#include "model/query/filter/value_list.h"

#include "model/data/small_float.h"
#include "model/io/checksum.h"

namespace tensorscope {

ValueList ValueList::item(std::size_t i) const
{
    if (!computed.empty())
        return {.computed = {computed[i]}, .precision = precision, .isConstant = isConstant};
    return {.stored = stored.slice(i, text ? 0 : 1), .text = text, .names = names, .chosen = chosen};
}

std::pair<Number, Number> ValueList::beside(std::size_t i, const Number& constant) const
{
    const Number own = number(i);
    DType dtype = floatType();
    // A sum of 16-bit floats has more digits than any one of them.
    if (!computed.empty() && widthOf(dtype) < 4 && roundedToType(own, dtype) != own)
        dtype = DType::Float32;
    return {computed.empty() ? own : roundedToType(own, dtype), roundedToType(constant, dtype)};
}

ValueHash& ValueHash::add(const Number& number)
{
    const Number whole = number.floor();
    if (whole.isInteger() && whole == number) {
        const std::array<std::uint64_t, 2> halves = {absl::Int128Low64(whole.integer()),
                                                     static_cast<std::uint64_t>(absl::Int128High64(whole.integer()))};
        m_state = hash64(bytesOf(halves), m_state);
    } else {
        m_state = hash64(
            bytesOf(number.isNan() ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(number)), m_state);
    }
    return *this;
}

ValueHash& ValueHash::add(const ValueList& list)
{
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list.hasNumbers())
            add(list.number(i));
        else
            m_state = hash64(list.string(i), m_state + 1);
    }
    return *this;
}

Number roundedToType(const Number& number, DType dtype)
{
    if (!isFloat(dtype))
        return number;
    auto nearest = static_cast<double>(number);
    if (dtype == DType::Float32 || !isTensorFlowType(dtype))
        nearest = static_cast<float>(nearest);
    else if (dtype != DType::Float64)
        nearest = smallFloatValue(dtype, smallFloatBits(dtype, nearest));
    return std::isfinite(nearest) ? nearest : number;
}

} // namespace tensorscope
