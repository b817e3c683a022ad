#pragma once

#include "model/analysis/summary/histogram.h"
#include "model/data/array.h"

namespace tensorscope {

struct LoggedBucket {
    double left;
    double right;
    double count;
};

/// The buckets that a log stores as rows of left edge, right edge and count; none for any other array.
std::vector<LoggedBucket> loggedBuckets(const Array& rows);

/// TF2's even buckets keep their counts. TF1's uneven ones are shared out among even bins by their overlap.
std::optional<Histogram> loggedHistogram(const Array& rows);

} // namespace tensorscope
