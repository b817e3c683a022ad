#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"

#include <mutex>

namespace tensorscope {

/// 0 of nothing.
double shareOf(std::uint64_t part, std::uint64_t whole);

/// How far apart two distributions are, from 0 to 1 and to within 0.02.

/// The largest gap between the two cumulative distributions. The summaries must have kept those.
double distanceOfNumbers(const Summary& a, const Summary& b);
/// Half the summed gaps between the shares of each string. Both counts must be exact.
double distanceOfStrings(const Summary& a, const Summary& b);

/// What two samples of one distribution, of so many records each, would exceed once in ten thousand times.
struct SampleSizes {
    std::uint64_t a = 0;
    std::uint64_t b = 0;

    /// For the gap between two shares, which together are `share`.
    double noiseOfShare(double share) const;
    double noiseOfNumbers(const Summary& ofA, const Summary& ofB) const;
    double noiseOfStrings(const Summary& ofA, const Summary& ofB) const;
    /// The two parts of that: how far it strays from its mean, and what a string with this share adds to the mean.
    double spread() const;
    double usualGap(double share, std::uint64_t values) const;
};

struct SampledDistance {
    double distance = 0;
    double noise = 0;
};

struct DrawnStrings {
    std::vector<std::uint64_t> keys; ///< Of A.
    SampleSizes sizes;
};

/// A uniform draw from the strings of a column, which stands in for them where they are too many to count. It depends
/// only on where they stand, not on the order of adding.
class StringSample {
public:
    void add(const Column& column, std::span<const RecordOrigin> records);
    /// With a key once for each time that it was drawn.
    std::vector<std::uint64_t> keys() const;

private:
    struct Draw {
        std::uint64_t lot;
        std::uint64_t key;

        auto operator<=>(const Draw&) const = default;
    };

    static void keepLowest(std::vector<Draw>& draws);

    std::mutex m_mutex;
    std::vector<Draw> m_draws;
    std::atomic<std::uint64_t> m_highestLot = std::numeric_limits<std::uint64_t>::max();
};

/// The same distance as distanceOfStrings() for each of the sampled columns, by one more pass over both sides.
std::map<std::string, SampledDistance> distancesOfSampledStrings(const RecordSet& a, const RecordSet& b,
                                                                 const std::map<std::string, DrawnStrings>& samples,
                                                                 Progress& progress);

} // namespace tensorscope
