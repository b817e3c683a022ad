#include "model/analysis/summary/value_counts.h"

#include "model/io/checksum.h"

namespace tensorscope {
namespace {

constexpr std::size_t mostEntries = 4096;
constexpr std::size_t largestArray = std::size_t{1} << 18; // Holds the ids of any usual vocabulary.

std::uint64_t scrambled(std::uint64_t key)
{
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    return key ^ key >> 32;
}

} // namespace

inline std::size_t ValueCounts::placeOf(std::uint64_t key) const
{
    const std::size_t mask = m_table.size() - 1;
    std::size_t place = (key * 0x9e3779b97f4a7c15 >> 40) & mask;
    while (m_table[place].key != key && m_table[place].count != 0)
        place = (place + 1) & mask;
    return place;
}

void ValueCounts::add(std::span<const std::uint64_t> integers)
{
    m_total += integers.size();
    for (const std::uint64_t value : integers) {
        // The array may be as long as a few times the values seen, so a wide data set of few records stays small.
        if (value >= m_array.size() && value < std::min<std::uint64_t>(largestArray, 4 * m_total)) [[unlikely]]
            widenArray(value);
        if (value < m_array.size()) {
            ++m_array[value];
        } else {
            const std::size_t place = placeOf(value);
            ++m_table[m_table[place].count != 0 ? place : insert(value)].count;
        }
    }
}

void ValueCounts::add(std::span<const std::string_view> strings)
{
    m_total += strings.size();
    m_texts.resize(m_table.size());
    for (const std::string_view string : strings) {
        const std::uint64_t key = hash64(string);
        std::size_t place = placeOf(key);
        const bool isNew = m_table[place].count == 0;
        if (isNew)
            place = insert(key);
        // Once values are being forgotten, most are seen only once and not worth copying.
        const bool isWorthKeeping = isNew ? m_isExact : !m_isExact && !m_texts[place].size;
        if (isWorthKeeping)
            m_texts[place] = {std::string(string.substr(0, longestKeptValue)), string.size()};
        ++m_table[place].count;
    }
}

std::size_t ValueCounts::insert(std::uint64_t key)
{
    if (m_used == mostEntries) [[unlikely]] {
        std::vector<std::uint64_t> counts;
        for (const Entry& entry : m_table) {
            if (entry.count > 1)
                counts.push_back(entry.count);
        }
        counts.resize(std::max(counts.size(), mostEntries / 2), 1);
        std::ranges::nth_element(counts, counts.begin() + mostEntries / 2 - 1, std::greater());
        m_isExact = false;
        rebuild(m_table.size(), counts[mostEntries / 2 - 1]);
    } else if (m_used * 4 >= m_table.size()) [[unlikely]] {
        rebuild(m_table.size() * 2, 0);
    }
    const std::size_t place = placeOf(key);
    m_table[place].key = key;
    ++m_used;
    return place;
}

/// Moves the entries to a table of `size`, each with `forgotten` less.
void ValueCounts::rebuild(std::size_t size, std::uint64_t forgotten)
{
    std::vector<std::pair<Entry, Text>> kept;
    for (std::size_t place = 0; place < m_table.size(); ++place) {
        const Entry entry = std::exchange(m_table[place], {});
        if (entry.count == 0)
            continue;
        Text text = !m_texts.empty() && m_texts[place].size ? std::exchange(m_texts[place], {}) : Text();
        if (entry.key < m_array.size())
            m_array[entry.key] += entry.count;
        else if (entry.count > forgotten)
            kept.emplace_back(Entry{entry.key, entry.count - forgotten}, std::move(text));
        else
            m_forgotten.add(scrambled(entry.key));
    }
    m_table.resize(size);
    m_texts.resize(m_texts.empty() ? 0 : size);
    m_used = kept.size();
    for (auto& [entry, text] : kept) {
        const std::size_t place = placeOf(entry.key);
        m_table[place] = entry;
        if (!m_texts.empty())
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
    if (text && text->size)
        m_texts[place] = *text;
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
    for (std::size_t place = 0; place < other.m_table.size(); ++place) {
        if (const Entry& entry = other.m_table[place]; entry.count > 0)
            addCount(entry.key, entry.count, other.m_texts.empty() ? nullptr : &other.m_texts[place]);
    }
}

CountFigures ValueCounts::figures(DType dtype, const SummaryOptions& options) const
{
    std::vector<std::pair<Entry, const Text*>> all;
    for (std::size_t value = 0; value < m_array.size(); ++value) {
        if (m_array[value] > 0)
            all.emplace_back(Entry{value, m_array[value]}, nullptr);
    }
    for (std::size_t place = 0; place < m_table.size(); ++place) {
        if (m_table[place].count > 0)
            all.emplace_back(m_table[place], m_texts.empty() ? nullptr : &m_texts[place]);
    }
    CountFigures figures{.distinct = all.size(), .isExact = m_isExact};
    if (!m_isExact) {
        DistinctEstimate estimate = m_forgotten;
        for (const auto& [entry, text] : all)
            estimate.add(scrambled(entry.key));
        figures.distinct = std::min(estimate.estimate(), m_total);
    }
    for (const auto& [entry, text] : options.keepsDistribution ? std::span(all) : std::span(all).first(0))
        figures.distribution.emplace(entry.key, entry.count);

    std::erase_if(all, [](const auto& each) { return each.second && !each.second->size; });
    const auto commonestFirst = [](const auto& a, const auto& b) {
        if (a.first.count != b.first.count)
            return a.first.count > b.first.count;
        return a.second ? a.second->start < b.second->start
                        : static_cast<std::int64_t>(a.first.key) < static_cast<std::int64_t>(b.first.key);
    };
    const auto shown = static_cast<std::ptrdiff_t>(std::min(all.size(), options.commonest));
    std::ranges::partial_sort(all, all.begin() + shown, commonestFirst);
    for (const auto& [entry, text] : std::span(all).first(shown)) {
        const Number number = dtype == DType::UInt64 ? static_cast<Number>(entry.key)
                                                     : static_cast<Number>(static_cast<std::int64_t>(entry.key));
        figures.commonest.push_back(text ? CommonValue{0, text->start, text->size.value_or(0), entry.count}
                                         : CommonValue{number, {}, 0, entry.count});
    }
    return figures;
}

} // namespace tensorscope
