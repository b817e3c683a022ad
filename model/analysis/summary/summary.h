#pragma once

#include "model/analysis/summary/histogram.h"

#include <absl/container/flat_hash_map.h>

namespace tensorscope {

inline constexpr std::array quantileShares = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
inline constexpr std::size_t maxBins = 4096;
inline constexpr std::size_t longestKeptValue = 1024;
/// Quantiles are exact up to this many values, and counts up to this many different integers or strings.
inline constexpr std::size_t mostExactValues = 65'536;
/// Quantiles of more floats than that are exact if at most this many differ.
inline constexpr std::size_t mostExactFloats = 4096;

struct SummaryOptions {
    std::size_t bins = 64;
    std::optional<Interval> range; ///< Gives exactly `bins` bins over it.
    bool holdsLastEdge = true;     ///< Of that range.
    std::size_t commonest = 10;
    bool hasDistribution = true;    ///< Quantiles, a histogram and counts of values. All else is quicker without.
    bool keepsDistribution = false; ///< For comparing with another summary.
};

/// Everything from `min` on is of the finite values, and is set only if there are any.
struct NumberFigures {
    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::uint64_t negativeInfinite = 0; ///< Of those.
    std::uint64_t zeros = 0;
    std::uint64_t finite = 0;
    Number min = 0;
    Number max = 0;
    double mean = 0;
    double deviation = 0; ///< Of the population.
    double norm = 0;
    std::array<Number, quantileShares.size()> quantiles{};
    bool quantilesAreExact = true;
    Histogram histogram;
    bool hasFixedRange = false;
    /// Set where outliers would flatten `histogram`: finer bins over the rest, with the outliers below and above.
    std::optional<Histogram> bulk;
    Buckets<Number> distribution;

    const Histogram& picture() const { return bulk ? *bulk : histogram; }
};

struct CommonValue {
    Number number = 0;
    std::string text;       ///< At most longestKeptValue bytes of a string.
    std::uint64_t size = 0; ///< Of the whole string.
    std::uint64_t count = 0;
};

struct CountFigures {
    std::uint64_t distinct = 0;
    bool isExact = true;
    /// Their counts are always exact. Unless `distinct` is too, those under a thousandth of the whole are left out.
    std::vector<CommonValue> commonest;
    absl::flat_hash_map<std::uint64_t, std::uint64_t> distribution; ///< Of strings, by their keys.
};

/// What is known about a heap of values, be they a column or a tensor.
struct Summary {
    DType dtype = DType::Untyped;
    std::uint64_t values = 0;
    std::optional<NumberFigures> numbers;
    std::optional<CountFigures> counts; ///< For strings and integers.
    bool isOfHistograms = false; ///< The values were known only by their bins, so each figure of them is an estimate.
};

} // namespace tensorscope
