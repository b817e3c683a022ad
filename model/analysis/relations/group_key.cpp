#include "model/analysis/relations/group_key.h"

#include "model/data/numbers.h"

namespace tensorscope {
namespace {

struct [[gnu::packed]] KeyHead {
    KeyValue::Form form;
    DType dtype;
    std::uint64_t bits; ///< Of a number; for text, its size.
};

} // namespace

void appendNoKeyValue(std::string& key)
{
    key += bytesOf(KeyHead{});
}

void appendKeyValue(std::string& key, Values values, std::size_t index, std::span<const double> edges)
{
    using Form = KeyValue::Form;
    if (!isNumeric(values.dtype)) {
        const std::string_view text = values.strings()[index];
        key += bytesOf(KeyHead{Form::Text, DType::String, text.size()});
        key += text;
        return;
    }
    const Number number = numberAt(values, index);
    if (isInteger(values.dtype)) {
        key += bytesOf(KeyHead{Form::Number, values.dtype, absl::Int128Low64(number.integer())});
        return;
    }
    const double real =
        number.isNan() ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(number) + 0.0; // No -0.
    const DType dtype = isFloat(values.dtype) ? values.dtype : DType::Float64;
    if (edges.empty() || !number.isFinite())
        key += bytesOf(KeyHead{Form::Number, dtype, std::bit_cast<std::uint64_t>(real)});
    else
        key += bytesOf(KeyHead{Form::Bin, DType::Int64,
                               static_cast<std::uint64_t>(std::ranges::upper_bound(edges, real) - edges.begin())});
}

std::vector<KeyValue> valuesOfKey(std::string_view key)
{
    std::vector<KeyValue> values;
    while (!key.empty()) {
        const auto head = load<KeyHead>(key.data());
        const std::uint64_t bits = head.bits;
        key.remove_prefix(sizeof head);
        KeyValue& value = values.emplace_back(KeyValue{head.form, head.dtype});
        if (value.form == KeyValue::Form::Text) {
            value.text = key.substr(0, bits);
            key.remove_prefix(bits);
        } else if (isFloat(value.dtype)) {
            value.number = std::bit_cast<double>(bits);
        } else {
            value.number = value.dtype == DType::UInt64 ? Number(bits) : Number(static_cast<std::int64_t>(bits));
        }
    }
    return values;
}

} // namespace tensorscope
