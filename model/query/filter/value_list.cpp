#include "model/query/filter/value_list.h"

#include "model/data/small_float.h"

namespace tensorscope {

ValueList ValueList::item(std::size_t i) const
{
    if (!computed.empty())
        return {.computed = {computed[i]}, .precision = precision, .isConstant = isConstant};
    return {.stored = stored.slice(i, text ? 0 : 1), .text = text, .names = names};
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
