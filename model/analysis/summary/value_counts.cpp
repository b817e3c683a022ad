#include "model/analysis/summary/value_counts.h"

#include "model/io/checksum.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr std::size_t mostEntries = 4096;
/// Other columns have had the cache since the last batch, so this many places are fetched before any is used.
constexpr std::size_t fetchedAhead = 256;
constexpr std::size_t largestArray = std::size_t{1} << 18; // Holds the ids of any usual vocabulary.

std::uint64_t scrambled(std::uint64_t key)
{
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    return key ^ key >> 32;
}

/// Most categories are a few letters, whose number a hash function would mispredict. These places cover up to five.
std::uint64_t keyOf(std::string_view string)
{
    const std::size_t size = string.size();
    if (size - 1 >= 5)
        return hash64(string);
    std::uint64_t key = size;
    for (const std::size_t place : {std::size_t{0}, size / 4, size / 2, size * 3 / 4, size - 1})
        key = key << 8 | static_cast<std::uint8_t>(string[place]);
    return scrambled(key);
}

} // namespace

inline std::size_t ValueCounts::placeOf(std::uint64_t key) const
{
    const std::size_t mask = m_table.size() - 1;
    std::size_t place = homeOf(key);
    while (m_table[place].key != key && m_table[place].count != 0)
        place = (place + 1) & mask;
    return place;
}

void ValueCounts::addToArray(std::span<const std::uint64_t> integers)
{
    for (std::size_t i = 0; i < integers.size(); ++i) {
        __builtin_prefetch(&m_array[integers[std::min(i + 32, integers.size() - 1)]]);
        ++m_array[integers[i]];
    }
}

void ValueCounts::add(std::span<const std::uint64_t> integers)
{
    m_total += integers.size();
    if (std::reduce(integers.begin(), integers.end(), std::uint64_t{0}, std::bit_or()) < m_array.size())
        return addToArray(integers);
    // The array may be as long as a few times the values seen, so a wide data set of few records stays small.
    const std::uint64_t limit = std::min<std::uint64_t>(largestArray, 4 * m_total);
    std::uint64_t largest = 0;
    for (const std::uint64_t value : integers)
        largest = std::max(largest, value * (value < limit));
    if (largest >= m_array.size())
        widenArray(largest);

    std::array<std::uint64_t, fetchedAhead> small;
    std::array<std::uint64_t, fetchedAhead> large;
    for (std::size_t first = 0; first < integers.size(); first += fetchedAhead) {
        std::size_t smallCount = 0;
        std::size_t largeCount = 0;
        for (const std::uint64_t value : integers.subspan(first, std::min(fetchedAhead, integers.size() - first))) {
            const bool isSmall = value < m_array.size(); // A branch would be a coin toss.
            small[smallCount] = large[largeCount] = value;
            smallCount += isSmall;
            largeCount += !isSmall;
            __builtin_prefetch(&m_table[homeOf(value)]);
        }
        addToArray(std::span(small).first(smallCount));
        for (const std::uint64_t value : std::span(large).first(largeCount)) {
            const std::size_t place = placeOf(value);
            ++m_table[m_table[place].count != 0 ? place : insert(value)].count;
        }
    }
}

void ValueCounts::add(std::span<const std::string_view> strings)
{
    m_total += strings.size();
    m_texts.resize(m_table.size());
    std::array<std::uint64_t, fetchedAhead> keys;
    for (std::size_t first = 0; first < strings.size(); first += fetchedAhead) {
        const std::span some = strings.subspan(first, std::min(fetchedAhead, strings.size() - first));
        for (std::size_t i = 0; i < some.size(); ++i)
            __builtin_prefetch(&m_table[homeOf(keys[i] = keyOf(some[i]))]);
        for (std::size_t i = 0; i < some.size(); ++i) {
            std::size_t place = placeOf(keys[i]);
            const bool isNew = m_table[place].count == 0;
            if (isNew)
                place = insert(keys[i]);
            // Once values are being forgotten, most are seen only once and not worth copying.
            if (isNew ? m_isExact : !m_table[place].hasText) {
                m_texts[place] = {std::string(some[i].substr(0, longestKeptValue)), some[i].size()};
                m_table[place].hasText = true;
            }
            ++m_table[place].count;
        }
    }
}

std::size_t ValueCounts::insert(std::uint64_t key)
{
    if (m_used.size() == mostEntries) [[unlikely]] {
        std::vector<std::uint64_t> counts;
        for (const std::uint32_t place : m_used) {
            if (m_table[place].count > 1)
                counts.push_back(m_table[place].count);
        }
        constexpr std::size_t middle = mostEntries / 2 - 1;
        if (counts.size() > middle)
            std::ranges::nth_element(counts, counts.begin() + middle, std::greater());
        m_isExact = false;
        rebuild(m_table.size(), counts.size() > middle ? counts[middle] : 1);
    } else if (m_used.size() * 4 >= m_table.size()) [[unlikely]] {
        rebuild(m_table.size() * 2, 0);
    }
    const std::size_t place = placeOf(key);
    m_table[place].key = key;
    m_used.push_back(static_cast<std::uint32_t>(place));
    return place;
}

/// Moves the entries to a table of `size`, each with `forgotten` less.
void ValueCounts::rebuild(std::size_t size, std::uint64_t forgotten)
{
    std::vector<std::pair<Entry, Text>> kept;
    for (const std::uint32_t place : m_used) {
        const Entry entry = std::exchange(m_table[place], {});
        if (entry.key < m_array.size())
            m_array[entry.key] += entry.count;
        else if (entry.count > forgotten)
            kept.emplace_back(Entry{entry.key, entry.count - forgotten, entry.hasText},
                              entry.hasText ? std::move(m_texts[place]) : Text());
        else
            m_forgotten.add(scrambled(entry.key));
        if (entry.hasText)
            std::exchange(m_texts[place], {}); // Assigning would keep its memory.
    }
    m_table.resize(size);
    m_texts.resize(m_texts.empty() ? 0 : size);
    m_used.clear();
    for (auto& [entry, text] : kept) {
        const std::size_t place = placeOf(entry.key);
        m_table[place] = entry;
        m_used.push_back(static_cast<std::uint32_t>(place));
        if (entry.hasText)
            m_texts[place] = std::move(text);
    }
}

void ValueCounts::widenArray(std::uint64_t largest)
{
    m_array.resize(std::bit_ceil(largest + 1));
    rebuild(m_table.size(), 0);
}

void ValueCounts::addCount(std::uint64_t key, std::uint64_t count, const Text* text)
{
    if (key < m_array.size()) {
        m_array[key] += count;
        return;
    }
    std::size_t place = placeOf(key);
    if (m_table[place].count == 0)
        place = insert(key);
    m_table[place].count += count;
    if (text) {
        m_texts[place] = *text;
        m_table[place].hasText = true;
    }
}

void ValueCounts::merge(const ValueCounts& other)
{
    m_total += other.m_total;
    m_isExact &= other.m_isExact;
    m_forgotten.merge(other.m_forgotten);
    if (other.m_array.size() > m_array.size())
        widenArray(other.m_array.size() - 1);
    std::ranges::transform(other.m_array, m_array, m_array.begin(), std::plus());
    if (!other.m_texts.empty())
        m_texts.resize(m_table.size());
    for (const std::uint32_t place : other.m_used) {
        const Entry& entry = other.m_table[place];
        addCount(entry.key, entry.count, entry.hasText ? &other.m_texts[place] : nullptr);
    }
}

CountFigures ValueCounts::figures(DType dtype, const SummaryOptions& options) const
{
    std::vector<std::pair<Entry, const Text*>> all;
    for (std::size_t value = 0; value < m_array.size(); ++value) {
        if (m_array[value] > 0)
            all.emplace_back(Entry{value, m_array[value]}, nullptr);
    }
    for (const std::uint32_t place : m_used)
        all.emplace_back(m_table[place], m_texts.empty() ? nullptr : &m_texts[place]);
    CountFigures figures{.distinct = all.size(), .isExact = m_isExact};
    if (!m_isExact) {
        DistinctEstimate estimate = m_forgotten;
        for (const auto& [entry, text] : all)
            estimate.add(scrambled(entry.key));
        figures.distinct = std::min(estimate.estimate(), m_total);
    }
    for (const auto& [entry, text] : options.keepsDistribution ? std::span(all) : std::span(all).first(0))
        figures.distribution.emplace(entry.key, entry.count);

    std::erase_if(all, [](const auto& each) { return each.second && !each.first.hasText; });
    const auto commonestFirst = [](const auto& a, const auto& b) {
        if (a.first.count != b.first.count)
            return a.first.count > b.first.count;
        return a.second ? std::tie(a.second->start, a.second->size) < std::tie(b.second->start, b.second->size)
                        : static_cast<std::int64_t>(a.first.key) < static_cast<std::int64_t>(b.first.key);
    };
    const auto shown = static_cast<std::ptrdiff_t>(std::min(all.size(), options.commonest));
    std::ranges::partial_sort(all, all.begin() + shown, commonestFirst);
    for (const auto& [entry, text] : std::span(all).first(shown)) {
        const Number number = dtype == DType::UInt64 ? static_cast<Number>(entry.key)
                                                     : static_cast<Number>(static_cast<std::int64_t>(entry.key));
        figures.commonest.push_back(text ? CommonValue{0, text->start, text->size, entry.count}
                                         : CommonValue{number, {}, 0, entry.count});
    }
    return figures;
}

} // namespace tensorscope
