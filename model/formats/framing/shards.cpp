#include "model/formats/framing/shards.h"

#include "model/io/cache_folder.h"
#include "model/io/deflate.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace tensorscope {
namespace {

std::string cacheKeyOf(const RecordFile& file, const FrameLayout& layout)
{
    constexpr int indexVersion = 2;
    constexpr std::uint64_t quickerToReadAgain = MiB;
    if (file.file.size() < quickerToReadAgain)
        return {};
    return fmt::format("{} {} {} {} {} {} {}", indexVersion, inflateStateVersion(), codecName(file.codec),
                       static_cast<int>(layout.framing), layout.framesPerRecord, layout.mayEndEarly,
                       file.file.identity());
}

} // namespace

RecordOrder::RecordOrder(const std::vector<Lane>& lanes, const std::vector<ShardIndex::State>& files)
{
    std::uint64_t certainRounds = RecordRange::noEnd;
    for (const Lane& lane : lanes) {
        LaneCounts& counts = m_lanes.emplace_back();
        for (const std::uint32_t file : lane) {
            counts.files.push_back(file);
            counts.starts.push_back(counts.records);
            counts.records += files[file].records;
            if (!files[file].complete) {
                certainRounds = std::min(certainRounds, counts.records);
                break;
            }
        }
    }
    m_known = recordsInRounds(certainRounds);
}

RecordPlace RecordOrder::placeOf(RecordNumber number) const
{
    const LaneCounts* lane = &m_lanes.front();
    std::uint64_t round = number;
    if (m_lanes.size() > 1) {
        // A binary search for the number of whole rounds before it.
        round = 0;
        for (std::uint64_t step = std::bit_floor(number); step > 0; step /= 2) {
            if (recordsInRounds(round + step) <= number)
                round += step;
        }
        // Of the lanes that last into that round, it is the turn of this one.
        for (std::uint64_t turnsBefore = number - recordsInRounds(round);; ++lane) {
            if (lane->records <= round)
                continue;
            if (turnsBefore == 0)
                break;
            --turnsBefore;
        }
    }
    const auto position = std::ranges::upper_bound(lane->starts, round) - lane->starts.begin() - 1;
    return {lane->files[position], round - lane->starts[position]};
}

std::uint64_t RecordOrder::recordsInRounds(std::uint64_t rounds) const
{
    std::uint64_t total = 0;
    for (const LaneCounts& lane : m_lanes)
        total += std::min(lane.records, rounds);
    return total;
}

Shards::Shards(const std::vector<RecordFile>& files, FrameLayout layout, std::vector<Lane> lanes)
    : m_files(files), m_layout(std::move(layout)), m_lanes(std::move(lanes))
{
    for (const RecordFile& each : files)
        m_indexes.emplace_back(cacheKeyOf(each, m_layout), m_spill);
    if (m_lanes.empty() && !files.empty()) {
        Lane& all = m_lanes.emplace_back(files.size());
        std::iota(all.begin(), all.end(), 0U);
    }
}

bool Shards::isSplittable(std::uint32_t file) const
{
    return m_files[file].codec == Codec::None && m_layout.framing == Framing::Checked && m_layout.framesPerRecord == 1;
}

std::vector<ShardIndex::State> Shards::states() const
{
    std::vector<ShardIndex::State> states;
    states.reserve(m_indexes.size());
    for (const ShardIndex& each : m_indexes)
        states.push_back(each.state());
    return states;
}

void Shards::loadCaches() const
{
    tbb::parallel_for(0U, count(), [this](std::uint32_t file) { index(file).loadFromCache(); });
}

void Shards::noteEnd(std::uint32_t file, IndexMark end) const
{
    if (index(file).noteEnd(end))
        m_wroteCache = true;
}

void Shards::trimCache() const
{
    if (m_wroteCache.exchange(false))
        cache::trim();
}

std::size_t Shards::doubtCount() const
{
    std::size_t total = 0;
    for (const ShardIndex& each : m_indexes)
        total += each.doubts().size();
    return total;
}

} // namespace tensorscope
