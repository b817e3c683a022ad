#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"

#include <mutex>

namespace tensorscope {

/// How far apart two distributions are, from 0 to 1 and to within 0.02.

/// The largest gap between the two cumulative distributions. The summaries must have kept those.
double distanceOfNumbers(const Summary& a, const Summary& b);
/// Half the summed gaps between the shares of each string. Both counts must be exact.
double distanceOfStrings(const Summary& a, const Summary& b);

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
std::map<std::string, double>
distancesOfSampledStrings(const RecordSet& a, const RecordSet& b,
                          const std::map<std::string, std::vector<std::uint64_t>>& samplesOfA, Progress& progress);

} // namespace tensorscope
