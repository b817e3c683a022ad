#pragma once

#include "model/io/buffer.h"
#include "model/io/progress.h"
#include "model/io/spill_file.h"

#include <memory>
#include <vector>

namespace tensorscope {

/// Sorts values by keys that compare as bytes, in bounded memory: what does not fit waits in a temporary file. Values
/// with equal keys keep their order.
class SpillingSorter {
public:
    /// Some keys with their values. Threads fill one each.
    class Entries {
    public:
        void add(std::string_view key, std::string_view value);
        std::size_t bytes() const { return m_bytes.size() + m_places.size() * sizeof(Place); }

    private:
        friend class SpillingSorter;

        /// With the start of its key, which settles most comparisons.
        struct Place {
            std::uint64_t high;
            std::uint64_t low;
            std::uint64_t offset : 56;
            std::uint64_t shortKeySize : 8; ///< More than those two hold, for a longer key.
        };

        Buffer m_bytes;
        std::vector<Place> m_places;
    };

    SpillingSorter(bool isDescending, const Progress& progress, std::size_t memory = 256 * MiB);
    ~SpillingSorter();

    /// Throws Error if the temporary folder has no room.
    void add(const Entries& entries);
    /// Call it once all have been added. Each value is valid until the next call.
    std::optional<std::string_view> next();

private:
    class Run;

    void sortHeld();
    void spillHeld();
    void startReading();
    std::optional<std::string_view> nextHeld();
    std::optional<std::string_view> nextOfRuns();

    bool m_isDescending;
    const Progress& m_progress;
    std::size_t m_memory;
    Entries m_held;
    std::size_t m_taken = 0;
    bool m_isReading = false;
    SpillFile m_file;
    std::vector<std::unique_ptr<Run>> m_runs; ///< A heap while reading.
};

} // namespace tensorscope
