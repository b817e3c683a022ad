#pragma once

#include "model/query/filter/value_list.h"

namespace tensorscope {

/// Bytes that compare as the first item of `value` is to be ordered: numbers by size and before strings, which go by
/// their bytes. Without an item, or with a NaN, they come last in the given direction.
void makeSortKey(const ValueList& value, bool isDescending, Buffer& key);

} // namespace tensorscope
