#include "model/analysis/records/column_distance.h"

#include "model/analysis/records/per_column.h"
#include "model/analysis/summary/value_keys.h"

namespace tensorscope {
namespace {

/// Gives a standard error of at most 0.003.
constexpr std::size_t sampleSize = 32'768;

/// The share of all values up to a point that only moves up. Values count as evenly spread within a bucket.
class RisingShare {
public:
    RisingShare(const NumberFigures& figures, std::uint64_t total)
        : m_rest(figures.distribution), m_passed(figures.negativeInfinite), m_total(total)
    {
    }

    double upTo(const Number& point)
    {
        for (; !m_rest.empty() && m_rest.front().high <= point; m_rest = m_rest.subspan(1))
            m_passed += m_rest.front().count;
        if (m_rest.empty() || m_rest.front().low >= point)
            return shareOf(m_passed, m_total);
        const Bucket<Number>& bucket = m_rest.front();
        const double part = static_cast<double>(point - bucket.low) / static_cast<double>(bucket.high - bucket.low);
        return shareOf(m_passed, m_total) + part * shareOf(bucket.count, m_total);
    }

private:
    std::span<const Bucket<Number>> m_rest;
    std::uint64_t m_passed;
    std::uint64_t m_total;
};

struct KeyCounts {
    absl::flat_hash_map<std::uint64_t, std::uint64_t> counts;
    std::uint64_t total = 0;

    void merge(const KeyCounts& other)
    {
        total += other.total;
        for (const auto& [key, count] : other.counts)
            counts[key] += count;
    }
};

using Samples = std::map<std::string, DrawnStrings>;

std::map<std::string, KeyCounts> countSampled(const RecordSet& records, const Samples& samples, Progress& progress)
{
    PerColumn<KeyCounts> columns([&samples](const ColumnKey& column) {
        KeyCounts empty;
        for (const std::uint64_t key : samples.at(column.name).keys)
            empty.counts.try_emplace(key);
        return empty;
    });
    const auto count = [](const Column& column, KeyCounts& own) {
        if (column.dtype() != DType::String)
            return;
        own.total += column.values().size;
        for (const std::string_view string : column.values().strings()) {
            if (const auto found = own.counts.find(keyOfString(string)); found != own.counts.end())
                ++found->second;
        }
    };
    std::vector<std::string> names;
    for (const auto& [name, sample] : samples)
        names.push_back(name);
    const auto work = [&](const Batch& batch) {
        columns.add(batch, count);
        return InOrder();
    };
    records.scan({.columns = ColumnChoice::only(names), .order = ScanOrder::Any}, work, progress);

    std::map<std::string, KeyCounts> all;
    for (const std::string& name : names)
        all[name] = columns.take({name, DType::String});
    return all;
}

} // namespace

double shareOf(std::uint64_t part, std::uint64_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

double distanceOfNumbers(const Summary& a, const Summary& b)
{
    const NumberFigures& ofA = a.numbers.value();
    const NumberFigures& ofB = b.numbers.value();
    std::vector<Number> points = {-std::numeric_limits<double>::infinity()};
    for (const NumberFigures* figures : {&ofA, &ofB}) {
        const auto sorted = std::ssize(points);
        for (const Bucket<Number>& bucket : figures->distribution) {
            if (!bucket.isOneValue())
                points.push_back(bucket.low);
            points.push_back(bucket.high);
        }
        std::inplace_merge(points.begin(), points.begin() + sorted, points.end());
    }
    RisingShare inA(ofA, a.values);
    RisingShare inB(ofB, b.values);
    double largest = std::abs(shareOf(ofA.nan, a.values) - shareOf(ofB.nan, b.values)); // NaN comes after infinity.
    for (const Number& point : points)
        largest = std::max(largest, std::abs(inA.upTo(point) - inB.upTo(point)));
    return largest;
}

double distanceOfStrings(const Summary& a, const Summary& b)
{
    if (a.values == 0 || b.values == 0)
        return a.values == b.values ? 0 : 1;
    // In whole numbers, since the order of a hash table would show in the last digit of a rounded sum.
    const auto& inB = b.counts.value().distribution;
    Number shared = 0;
    for (const auto& [key, count] : a.counts.value().distribution) {
        if (const auto found = inB.find(key); found != inB.end())
            shared = shared + std::min(Number(count) * b.values, Number(found->second) * a.values);
    }
    const Number whole = Number(a.values) * b.values;
    return static_cast<double>((whole - shared) / whole);
}

double SampleSizes::spread() const
{
    return std::sqrt(std::log(2 / 1e-4) / 2 * (shareOf(1, a) + shareOf(1, b)));
}

double SampleSizes::noiseOfShare(double share) const
{
    return std::min(1.0, 3.9 * std::sqrt(share * (1 - share) * (shareOf(1, a) + shareOf(1, b))) +
                             shareOf(2, std::min(a, b)));
}

/// Kolmogorov and Smirnov's bound, and what is not known of where the values of a bucket lie.
double SampleSizes::noiseOfNumbers(const Summary& ofA, const Summary& ofB) const
{
    double blur = 0;
    for (const Summary* summary : {&ofA, &ofB}) {
        for (const Bucket<Number>& bucket : summary->numbers.value().distribution)
            blur = std::max(blur, bucket.isOneValue() ? 0 : shareOf(bucket.count, summary->values));
    }
    return std::min(1.0, spread() + std::min(blur, 0.02));
}

double SampleSizes::usualGap(double share, std::uint64_t values) const
{
    // Lists give more draws than records, though not independent ones.
    const double draws = std::sqrt(std::max(1.0, shareOf(values, a + b)));
    return std::min(std::sqrt(share * (1 - share) * (shareOf(1, a) + shareOf(1, b)) / draws) / 2, share);
}

double SampleSizes::noiseOfStrings(const Summary& ofA, const Summary& ofB) const
{
    absl::flat_hash_map<std::uint64_t, std::uint64_t> pooled = ofA.counts.value().distribution;
    for (const auto& [key, count] : ofB.counts.value().distribution)
        pooled[key] += count;
    std::map<std::uint64_t, std::uint64_t> stringsByCount; // In order, for a sum that is always the same.
    for (const auto& [key, count] : pooled)
        ++stringsByCount[count];
    double noise = spread();
    const std::uint64_t values = ofA.values + ofB.values;
    for (const auto& [count, strings] : stringsByCount)
        noise += static_cast<double>(strings) * usualGap(shareOf(count, values), values);
    if (ofA.values != a || ofB.values != b)
        return std::min(1.0, noise);

    // One string, such as a new one, can be beyond chance where all together are not. This is Bernstein's bound.
    const double surprise = std::log(2 * static_cast<double>(pooled.size()) / 1e-4);
    const auto& inA = ofA.counts.value().distribution;
    for (const auto& [key, count] : pooled) {
        const std::uint64_t own = inA.contains(key) ? inA.at(key) : 0;
        const double variance = shareOf(count, values) * (shareOf(1, a) + shareOf(1, b));
        const double bound = std::sqrt(2 * variance * surprise) + surprise * shareOf(2, 3 * std::min(a, b));
        if (std::abs(shareOf(own, a) - shareOf(count - own, b)) > bound)
            noise = std::min(noise, bound);
    }
    return std::min(1.0, noise);
}

void StringSample::add(const Column& column, std::span<const RecordOrigin> records)
{
    std::vector<Draw> draws;
    const std::uint64_t highest = m_highestLot;
    for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
        std::uint64_t place = scrambled(records[column.rowOf(cell)].number + 1);
        for (const std::string_view string : column.values(cell).strings()) {
            if (const std::uint64_t lot = scrambled(place++); lot <= highest)
                draws.push_back({lot, keyOfString(string)});
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_draws.insert(m_draws.end(), draws.begin(), draws.end());
    if (m_draws.size() >= 2 * sampleSize) {
        keepLowest(m_draws);
        m_highestLot = m_draws.back().lot;
    }
}

std::vector<std::uint64_t> StringSample::keys() const
{
    std::vector<Draw> draws = m_draws;
    keepLowest(draws);
    std::ranges::sort(draws);
    std::vector<std::uint64_t> all;
    std::ranges::transform(draws, std::back_inserter(all), &Draw::key);
    return all;
}

void StringSample::keepLowest(std::vector<Draw>& draws)
{
    if (draws.size() < sampleSize)
        return;
    std::ranges::nth_element(draws, draws.begin() + sampleSize - 1);
    draws.resize(sampleSize);
}

/// The shares that two sides have in common sum to the mean, over A's strings, of min(1, share in B / share in A).
std::map<std::string, SampledDistance> distancesOfSampledStrings(const RecordSet& a, const RecordSet& b,
                                                                 const Samples& samplesOfA, Progress& progress)
{
    if (samplesOfA.empty())
        return {};
    const std::map<std::string, KeyCounts> countsOfA = countSampled(a, samplesOfA, progress);
    const std::map<std::string, KeyCounts> countsOfB = countSampled(b, samplesOfA, progress);
    std::map<std::string, SampledDistance> distances;
    for (const auto& [name, sample] : samplesOfA) {
        const KeyCounts& inA = countsOfA.at(name);
        const KeyCounts& inB = countsOfB.at(name);
        const std::uint64_t values = inA.total + inB.total;
        double shared = 0;
        double gaps = 0;
        for (const std::uint64_t key : sample.keys) {
            shared += std::min(1.0, shareOf(inB.counts.at(key), inB.total) / shareOf(inA.counts.at(key), inA.total));
            const double share = shareOf(inA.counts.at(key) + inB.counts.at(key), values);
            gaps += sample.sizes.usualGap(share, values) / share;
        }
        const auto drawn = static_cast<double>(sample.keys.size());
        constexpr double errorOfDrawing = 0.012;
        distances[name] = drawn == 0
                              ? SampledDistance{1, 0}
                              : SampledDistance{1 - shared / drawn,
                                                std::min(1.0, gaps / drawn + sample.sizes.spread() + errorOfDrawing)};
    }
    return distances;
}

} // namespace tensorscope
