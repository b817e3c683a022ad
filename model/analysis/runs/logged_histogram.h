#pragma once

#include "model/analysis/summary/histogram.h"
#include "model/data/array.h"

namespace tensorscope {

/// The histogram that a log stores as rows of left edge, right edge and count; nothing for any other array.
/// TF2's even buckets keep their counts. TF1's uneven ones are shared out among even bins by their overlap.
std::optional<Histogram> loggedHistogram(const Array& rows);

} // namespace tensorscope
