#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Integers of any type, as the ids that they are.
std::vector<std::int64_t> idsOf(Values values);
/// Token ids as the text that they stand for. An id that the vocabulary lacks is written as <id N?>.
std::string tokenText(Values ids, const IdNames& vocabulary);
/// One id by itself, for a label: a class's name, or a token's text with its spaces made visible. Empty if it has none.
std::string nameOfId(std::int64_t id, const IdNames& names);

/// An integer cell as its names: one text for a vocabulary, or a name for each label. An unknown label keeps its
/// number.
Array namedCell(const Array& cell, const IdNames& names);

} // namespace tensorscope
