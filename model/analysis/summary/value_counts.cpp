#include "model/analysis/summary/value_counts.h"

#include "model/analysis/summary/value_keys.h"

#include <numeric>

namespace tensorscope {
namespace {

/// Forgetting leaves half as many, so that no count is too low by more than 1/2048 of all values.
constexpr std::size_t mostEntriesOnceInexact = 4096;
/// Other columns have had the cache since the last batch, so this many places are fetched before any is used.
constexpr std::size_t fetchedAhead = 256;
/// The array holds int8 and markers such as -100, and the ids of any usual vocabulary.
constexpr std::uint64_t indexOfZero = 128;
constexpr std::uint64_t largestArray = indexOfZero + (1 << 18);

Number numberOfKey(std::uint64_t key, DType dtype)
{
    return dtype == DType::UInt64 ? Number(key) : Number(static_cast<std::int64_t>(key));
}

bool isCommoner(const CommonValue& a, const CommonValue& b)
{
    return std::tie(b.count, a.number, a.text, a.size) < std::tie(a.count, b.number, b.text, b.size);
}

/// Keeps the `limit` commonest of what it is offered, in order.
void offer(std::vector<CommonValue>& commonest, CommonValue value, std::size_t limit)
{
    const auto place = std::ranges::upper_bound(commonest, value, isCommoner);
    if (static_cast<std::size_t>(place - commonest.begin()) >= limit)
        return;
    commonest.insert(place, std::move(value));
    commonest.resize(std::min(commonest.size(), limit));
}

} // namespace

template <typename Visit>
void ValueCounts::forEachCount(Visit visit) const
{
    for (std::size_t index = 0; index < m_array.size(); ++index) {
        if (m_array[index] > 0)
            visit(index - indexOfZero, m_array[index]);
    }
    m_table.forEach([&](std::uint64_t key, std::uint64_t count) { visit(key, count + m_forgottenEach); });
}

/// The array may be a few times as long as the values seen, so that a wide data set of few records stays small. It is
/// free to reach its full length before the table can fill.
std::uint64_t ValueCounts::arrayLimit() const
{
    return m_areStrings ? 0 : std::min(largestArray, 5 * m_total);
}

void ValueCounts::addToArray(std::span<const std::uint64_t> integers)
{
    for (std::size_t i = 0; i < integers.size(); ++i) {
        __builtin_prefetch(&m_array[integers[std::min(i + 32, integers.size() - 1)] + indexOfZero]);
        ++m_array[integers[i] + indexOfZero];
    }
}

void ValueCounts::add(std::span<const std::uint64_t> integers)
{
    m_total += integers.size();
    std::uint64_t allBits = 0;
#pragma omp simd reduction(| : allBits)
    for (std::size_t i = 0; i < integers.size(); ++i)
        allBits |= integers[i] + indexOfZero;
    if (allBits < m_array.size())
        return addToArray(integers);

    const std::uint64_t limit = arrayLimit();
    std::uint64_t largest = 0;
    for (const std::uint64_t value : integers)
        largest = std::max(largest, (value + indexOfZero) * (value + indexOfZero < limit));
    widenArray(largest);

    std::array<std::uint64_t, fetchedAhead> small;
    std::array<std::uint64_t, fetchedAhead> large;
    for (std::size_t first = 0; first < integers.size(); first += fetchedAhead) {
        std::size_t smallCount = 0;
        std::size_t largeCount = 0;
        for (const std::uint64_t value : integers.subspan(first, std::min(fetchedAhead, integers.size() - first))) {
            const bool isSmall = value + indexOfZero < m_array.size(); // A branch would be a coin toss.
            small[smallCount] = large[largeCount] = value;
            smallCount += isSmall;
            largeCount += !isSmall;
            m_table.prefetch(value);
        }
        addToArray(std::span(small).first(smallCount));
        for (const std::uint64_t value : std::span(large).first(largeCount))
            m_table.add(value);
        if (isFull())
            forgetRareValues();
    }
}

void ValueCounts::add(std::span<const std::string_view> strings)
{
    m_total += strings.size();
    m_areStrings = true;
    std::array<std::uint64_t, fetchedAhead> keys;
    for (std::size_t first = 0; first < strings.size(); first += fetchedAhead) {
        const std::span some = strings.subspan(first, std::min(fetchedAhead, strings.size() - first));
        for (std::size_t i = 0; i < some.size(); ++i) {
            keys[i] = keyOfString(some[i]);
            m_table.prefetch(keys[i]);
        }
        for (std::size_t i = 0; i < some.size(); ++i) {
            // A value that arrives once others have been forgotten is either rare, or will be counted again.
            if (m_table.add(keys[i]) && isExact())
                keepText(keys[i], some[i]);
        }
        if (isFull())
            forgetRareValues();
    }
}

void ValueCounts::keepText(std::uint64_t key, std::string_view string)
{
    if (!m_store)
        m_store = std::make_shared<TextStore>();
    const std::string_view start = string.substr(0, longestKeptValue);
    m_texts.emplace(
        key, Text{m_store.get(), m_store->append(start), static_cast<std::uint32_t>(start.size()), string.size()});
}

void ValueCounts::widenArray(std::uint64_t index)
{
    if (index < m_array.size())
        return;
    m_array.resize(std::min(largestArray, std::bit_ceil(index + 1)));
    CountTable rest;
    m_table.forEach([&](std::uint64_t key, std::uint64_t count) {
        if (key + indexOfZero < m_array.size())
            m_array[key + indexOfZero] += count;
        else
            rest.add(key, count);
    });
    m_table = std::move(rest);
}

bool ValueCounts::isFull() const
{
    return m_table.size() > (isExact() ? mostExactValues : mostEntriesOnceInexact);
}

void ValueCounts::forgetRareValues()
{
    // Ids that came before the array could hold them must not be lost.
    std::uint64_t largestIndex = 0;
    m_table.forEach([&](std::uint64_t key, std::uint64_t) {
        if (key + indexOfZero < arrayLimit())
            largestIndex = std::max(largestIndex, key + indexOfZero);
    });
    if (largestIndex > 0)
        widenArray(largestIndex);
    if (!isFull())
        return;

    constexpr std::size_t kept = mostEntriesOnceInexact / 2;
    std::vector<std::uint64_t> counts;
    m_table.forEach([&counts](std::uint64_t, std::uint64_t count) {
        if (count > 1)
            counts.push_back(count);
    });
    counts.resize(std::max(counts.size(), kept), 1);
    std::ranges::nth_element(counts, counts.begin() + kept - 1, std::greater());
    const std::uint64_t forgotten = counts[kept - 1];

    CountTable rest;
    rest.reserve(mostEntriesOnceInexact);
    absl::flat_hash_set<std::uint64_t> neverForgotten;
    absl::flat_hash_map<std::uint64_t, Text> texts;
    m_table.forEach([&](std::uint64_t key, std::uint64_t count) {
        if (count <= forgotten)
            return m_forgottenKeys.add(scrambled(key));
        rest.add(key, count - forgotten);
        if (!knowsCountOf(key))
            return;
        neverForgotten.insert(key);
        if (const auto text = m_texts.find(key); text != m_texts.end())
            texts.insert(*text);
    });
    m_table = std::move(rest);
    m_neverForgotten = std::move(neverForgotten);
    m_texts = std::move(texts);
    m_forgottenEach += forgotten;
}

bool ValueCounts::knowsCountOf(std::uint64_t key) const
{
    return isExact() || key + indexOfZero < m_array.size() || m_neverForgotten.contains(key);
}

void ValueCounts::merge(const ValueCounts& other)
{
    m_total += other.m_total;
    m_areStrings |= other.m_areStrings;
    std::uint64_t largestIndex = other.m_array.empty() ? 0 : other.m_array.size() - 1;
    const auto findIds = [&](std::uint64_t key, std::uint64_t) {
        if (key + indexOfZero < arrayLimit())
            largestIndex = std::max(largestIndex, key + indexOfZero);
    };
    m_table.forEach(findIds);
    other.m_table.forEach(findIds);
    if (!m_areStrings)
        widenArray(largestIndex);
    std::ranges::transform(other.m_array, m_array, m_array.begin(), std::plus());

    m_table.reserve(std::max(m_table.size(), other.m_table.size()));
    other.m_table.forEach([this](std::uint64_t key, std::uint64_t count) {
        if (key + indexOfZero < m_array.size())
            m_array[key + indexOfZero] += count;
        else
            m_table.add(key, count);
    });
    m_texts.reserve(std::max(m_texts.size(), other.m_texts.size()));
    m_texts.insert(other.m_texts.begin(), other.m_texts.end());
    m_mergedStores.push_back(other.m_store);
    m_mergedStores.insert(m_mergedStores.end(), other.m_mergedStores.begin(), other.m_mergedStores.end());

    if (!isExact() || !other.isExact()) {
        absl::flat_hash_set<std::uint64_t> neverForgotten;
        for (const std::uint64_t key : isExact() ? other.m_neverForgotten : m_neverForgotten) {
            if (other.knowsCountOf(key))
                neverForgotten.insert(key);
        }
        m_neverForgotten = std::move(neverForgotten);
    }
    m_forgottenEach += other.m_forgottenEach;
    m_forgottenKeys.merge(other.m_forgottenKeys);
    if (isFull())
        forgetRareValues();
}

template <typename T>
Buckets<T> ValueCounts::buckets() const
{
    Buckets<T> all;
    forEachCount([&all](std::uint64_t key, std::uint64_t count) {
        all.push_back({static_cast<T>(key), static_cast<T>(key), count});
    });
    if (!std::ranges::is_sorted(all, {}, &Bucket<T>::low))
        std::ranges::stable_sort(all, {}, &Bucket<T>::low); // Quick on the part that the array has sorted.
    return all;
}

template Buckets<std::int64_t> ValueCounts::buckets() const;
template Buckets<std::uint64_t> ValueCounts::buckets() const;

/// Nothing this common can have been forgotten for good.
bool ValueCounts::isCommon(std::uint64_t count) const
{
    return isExact() || count > m_total / 1000;
}

std::vector<std::uint64_t> ValueCounts::uncertainKeys() const
{
    std::vector<std::uint64_t> keys;
    if (isExact())
        return keys;
    forEachCount([&](std::uint64_t key, std::uint64_t count) {
        if (isCommon(count) && !knowsCountOf(key))
            keys.push_back(key);
    });
    return keys;
}

CommonValue ValueCounts::valueOf(std::uint64_t key, std::uint64_t count, DType dtype) const
{
    if (!m_areStrings)
        return {.number = numberOfKey(key, dtype), .count = count};
    const Text& text = m_texts.at(key);
    return {.text = text.store->read(text.place, text.keptBytes), .size = text.size, .count = count};
}

CountFigures ValueCounts::figures(DType dtype, const SummaryOptions& options, const Recount* recount) const
{
    CountFigures figures{.isExact = isExact()};
    std::vector<CommonValue>& commonest = figures.commonest;
    DistinctEstimate estimate = m_forgottenKeys;
    forEachCount([&](std::uint64_t key, std::uint64_t count) {
        ++figures.distinct;
        if (!isExact())
            estimate.add(scrambled(key));
        else if (options.keepsDistribution && m_areStrings)
            figures.distribution.emplace(key, count);
        const bool mayBeShown =
            commonest.size() < options.commonest || (!commonest.empty() && count >= commonest.back().count);
        if (mayBeShown && isCommon(count) && knowsCountOf(key))
            offer(commonest, valueOf(key, count, dtype), options.commonest);
    });
    if (!isExact())
        figures.distinct = std::clamp<std::uint64_t>(estimate.estimate(), mostExactValues + 1, m_total);
    if (!recount)
        return figures;
    for (auto [key, value] : recount->values()) {
        if (!m_areStrings)
            value.number = numberOfKey(key, dtype);
        if (isCommon(value.count))
            offer(commonest, std::move(value), options.commonest);
    }
    return figures;
}

} // namespace tensorscope
