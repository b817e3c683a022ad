#pragma once

#include "model/data/numbers.h"
#include "model/data/record_set.h"

namespace tensorscope {

/// In a filter every value is a list: stored items, one string, or numbers that were worked out.
struct ValueList {
    Values stored;
    std::optional<std::string_view> text;
    absl::InlinedVector<Number, 1> computed;
    /// The float type that the computed numbers come from, and beyond whose digits they mean nothing.
    DType precision = DType::Untyped;
    bool isConstant = false;        ///< Made of the filter's own numbers.
    const IdNames* names = nullptr; ///< Of the stored ids.
    std::shared_ptr<const std::vector<std::string_view>>
        chosen; ///< What `stored` points to, if if() has put it together.

    static ValueList of(Number number) { return {.computed = {number}}; }

    std::size_t size() const { return stored.size + computed.size() + (text ? 1 : 0); }
    bool hasStrings() const { return text || stored.dtype == DType::String; }
    bool hasNumbers() const { return !computed.empty() || isNumeric(stored.dtype); }
    bool hasNamedIds() const { return names && isInteger(stored.dtype); }
    DType floatType() const { return isFloat(stored.dtype) ? stored.dtype : precision; }

    Number number(std::size_t i) const { return computed.empty() ? numberAt(stored, i) : computed[i]; }
    std::string_view string(std::size_t i) const { return text ? *text : stored.strings()[i]; }
    ValueList item(std::size_t i) const;

    /// Number `i` and a constant, as they are compared: so that what is printed is what can be typed.
    std::pair<Number, Number> beside(std::size_t i, const Number& constant) const;
};

/// What hash() makes of some values. Users keep splits and samples by it, so it is the same in every release.
class ValueHash {
public:
    /// Equal numbers hash alike, whatever their types.
    ValueHash& add(const Number& number);
    ValueHash& add(const ValueList& list);
    /// From 0 to under 1.
    double share() const { return static_cast<double>(m_state >> 11) * 0x1p-53; }

private:
    std::uint64_t m_state = 0x9e3779b97f4a7c15;
};

/// The value of `dtype` that a number stands for when it is compared with a column of that type.
Number roundedToType(const Number& number, DType dtype);

} // namespace tensorscope
