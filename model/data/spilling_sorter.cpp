#include "model/data/spilling_sorter.h"

#include <tbb/parallel_sort.h>

#include <array>

namespace tensorscope {
namespace {

constexpr std::size_t shortKeyBytes = 16;
constexpr std::size_t spillPieceBytes = 256 * KiB;

/// Comes before each key and its value.
struct [[gnu::packed]] EntryHeader {
    std::uint32_t keySize;
    std::uint64_t valueSize;
};

struct SortEntry {
    std::string_view key;
    std::string_view value;
    std::string_view whole;

    static SortEntry at(const char* start)
    {
        const auto header = load<EntryHeader>(start);
        const std::string_view key(start + sizeof header, header.keySize);
        return {key, {key.end(), header.valueSize}, {start, sizeof header + header.keySize + header.valueSize}};
    }
};

std::uint64_t bigEndianWord(const char* bytes)
{
    return __builtin_bswap64(load<std::uint64_t>(bytes));
}

} // namespace

/// Sorted entries in the temporary file, and the first of them that has not been delivered.
class SpillingSorter::Run {
public:
    explicit Run(SpillFile& file) : m_file(file) {}

    void write(std::string_view bytes)
    {
        for (std::size_t done = 0; done < bytes.size(); done += spillPieceBytes) {
            const std::string_view piece = bytes.substr(done, spillPieceBytes);
            const std::optional<std::uint64_t> offset = m_file.append(piece);
            if (!offset)
                throw Error("There is no room in the temporary folder to sort this much. Set TMPDIR to a larger one.");
            if (m_end == 0)
                m_position = *offset;
            m_end = *offset + piece.size();
        }
    }

    /// False at the end.
    bool advance()
    {
        m_used += m_current.whole.size();
        if (m_used == m_bytes.size() && m_position == m_end)
            return false;
        hold(sizeof(EntryHeader));
        const auto header = load<EntryHeader>(&m_bytes[m_used]);
        hold(sizeof header + header.keySize + header.valueSize);
        m_current = SortEntry::at(&m_bytes[m_used]);
        return true;
    }

    const SortEntry& current() const { return m_current; }
    /// Less for a run whose entries were added earlier.
    std::uint64_t age() const { return m_end; }

private:
    void hold(std::size_t count)
    {
        if (m_bytes.size() - m_used >= count)
            return;
        m_bytes.erase(0, m_used);
        m_used = 0;
        while (m_bytes.size() < count) {
            const std::string piece = m_file.read(m_position, std::min(spillPieceBytes, m_end - m_position));
            if (piece.empty())
                throw Error("What was written to the temporary folder for sorting cannot be read back.");
            m_bytes += piece;
            m_position += piece.size();
        }
    }

    SpillFile& m_file;
    std::uint64_t m_position = 0;
    std::uint64_t m_end = 0;
    std::string m_bytes;
    std::size_t m_used = 0;
    SortEntry m_current;
};

void SpillingSorter::Entries::add(std::string_view key, std::string_view value)
{
    std::array<char, shortKeyBytes> start{};
    key.copy(start.data(), start.size());
    m_places.push_back({bigEndianWord(start.data()), bigEndianWord(&start[8]), m_bytes.size(),
                        std::min(key.size(), shortKeyBytes + 1)});
    m_bytes.append(bytesOf(EntryHeader{static_cast<std::uint32_t>(key.size()), value.size()}));
    m_bytes.append(key);
    m_bytes.append(value);
}

SpillingSorter::SpillingSorter(bool isDescending, const Progress& progress, std::size_t memory)
    : m_isDescending(isDescending), m_progress(progress), m_memory(memory)
{
}

SpillingSorter::~SpillingSorter() = default;

void SpillingSorter::add(const Entries& entries)
{
    if (!m_held.m_places.empty() && m_held.bytes() + entries.bytes() > m_memory)
        spillHeld();
    for (Entries::Place place : entries.m_places) {
        place.offset += m_held.m_bytes.size();
        m_held.m_places.push_back(place);
    }
    m_held.m_bytes.append(entries.m_bytes.view());
}

void SpillingSorter::sortHeld()
{
    using Place = Entries::Place;
    const char* const bytes = m_held.m_bytes.data();
    const auto compareKeys = [this, bytes](const Place& a, const Place& b) {
        if (a.high != b.high)
            return a.high <=> b.high;
        if (a.low != b.low)
            return a.low <=> b.low;
        if (a.shortKeySize <= shortKeyBytes || b.shortKeySize <= shortKeyBytes)
            return std::uint64_t{a.shortKeySize} <=> std::uint64_t{b.shortKeySize};
        m_progress.throwIfCancelled();
        return SortEntry::at(bytes + a.offset).key <=> SortEntry::at(bytes + b.offset).key;
    };
    tbb::parallel_sort(m_held.m_places, [&](const Place& a, const Place& b) {
        if (a.offset % 4096 == 0)
            m_progress.throwIfCancelled();
        const std::strong_ordering order = compareKeys(a, b);
        if (std::is_eq(order))
            return a.offset < b.offset;
        return std::is_lt(order) != m_isDescending;
    });
}

void SpillingSorter::spillHeld()
{
    sortHeld();
    Run& run = *m_runs.emplace_back(std::make_unique<Run>(m_file));
    Buffer piece;
    for (const Entries::Place& place : m_held.m_places) {
        piece.append(SortEntry::at(m_held.m_bytes.data() + place.offset).whole);
        if (piece.size() >= spillPieceBytes) {
            m_progress.throwIfCancelled();
            run.write(piece.view());
            piece.clear();
        }
    }
    run.write(piece.view());
    m_held.m_places.clear();
    m_held.m_bytes.clear();
}

void SpillingSorter::startReading()
{
    if (m_runs.empty())
        return sortHeld();
    spillHeld();
    m_held = {};
    std::erase_if(m_runs, [](const std::unique_ptr<Run>& run) { return !run->advance(); });
}

std::optional<std::string_view> SpillingSorter::next()
{
    if (!m_isReading)
        startReading();
    const std::optional<std::string_view> value = m_runs.empty() ? nextHeld() : nextOfRuns();
    m_isReading = true;
    return value;
}

std::optional<std::string_view> SpillingSorter::nextHeld()
{
    if (m_taken == m_held.m_places.size())
        return std::nullopt;
    return SortEntry::at(m_held.m_bytes.data() + m_held.m_places[m_taken++].offset).value;
}

/// The run whose entry was delivered last waits at the back, outside the heap.
std::optional<std::string_view> SpillingSorter::nextOfRuns()
{
    const auto comesLater = [this](const std::unique_ptr<Run>& a, const std::unique_ptr<Run>& b) {
        const std::strong_ordering order = a->current().key <=> b->current().key;
        if (std::is_eq(order))
            return a->age() > b->age();
        return std::is_gt(order) != m_isDescending;
    };
    if (!m_isReading)
        std::ranges::make_heap(m_runs, comesLater);
    else if (m_runs.back()->advance())
        std::ranges::push_heap(m_runs, comesLater);
    else
        m_runs.pop_back();
    if (m_runs.empty())
        return std::nullopt;
    std::ranges::pop_heap(m_runs, comesLater);
    return m_runs.back()->current().value;
}

} // namespace tensorscope
