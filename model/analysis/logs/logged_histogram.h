#pragma once

#include "model/analysis/logs/log.h"
#include "model/analysis/summary/ridge.h"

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

/// Each series of histograms as ridges, all over the same bins. Of a long one, evenly spread steps are read.
std::vector<std::vector<Ridge>> loggedRidges(std::span<const SeriesPtr> series, Progress& progress);

} // namespace tensorscope
