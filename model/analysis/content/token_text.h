#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Token ids as the text that they stand for. An id that the vocabulary lacks is written as <id N?>.
std::string tokenText(Values ids, const IdNames& vocabulary);

/// An integer cell as its names: one text for a vocabulary, or a name for each label. An unknown label keeps its
/// number.
Array namedCell(const Array& cell, const IdNames& names);

} // namespace tensorscope
