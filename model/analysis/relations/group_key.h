#pragma once

#include "model/data/column.h"
#include "model/data/number.h"

namespace tensorscope {

/// What the records of a group share in one column.
struct KeyValue {
    enum class Form : std::uint8_t { None, Number, Text, Bin };

    Form form = Form::None;
    DType dtype = DType::Untyped;
    Number number = 0; ///< For a bin, how many edges lie at or below its values.
    std::string_view text;
};

/// Keys are kept as bytes, with one value after another, and are equal if their bytes are.
void appendNoKeyValue(std::string& key);
/// Finite floats go into bins, if there are edges.
void appendKeyValue(std::string& key, Values values, std::size_t index, std::span<const double> edges);
/// The texts point into `key`.
std::vector<KeyValue> valuesOfKey(std::string_view key);

} // namespace tensorscope
