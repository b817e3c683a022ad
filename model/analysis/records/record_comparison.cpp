#include "model/analysis/records/record_comparison.h"

#include "model/analysis/records/record_hash.h"
#include "model/data/text.h"

#include <tbb/parallel_sort.h>

#include <mutex>

namespace tensorscope {
namespace {

using HashedRecord = std::pair<std::uint64_t, RecordNumber>;

struct Side {
    RecordStatistics statistics;
    std::vector<HashedRecord> records;                          ///< By hash.
    absl::flat_hash_map<std::string, std::uint64_t> cellHashes; ///< Summed over each column.
};

Side readSide(const RecordSet& records, const ColumnChoice& columns, Progress& progress)
{
    Side side;
    std::mutex mutex;
    const auto hashAll = [&](const Batch& batch) {
        const RecordHashes hashes = hashRecords(batch);
        const std::scoped_lock lock(mutex);
        for (Row row = 0; row < batch.size(); ++row) {
            if (!batch.records[row].damaged)
                side.records.emplace_back(hashes.byRow[row], batch.records[row].number);
        }
        for (std::size_t column = 0; column < batch.columns.size(); ++column)
            side.cellHashes[batch.columns[column]->name()] += hashes.byColumn[column];
    };
    side.statistics = summariseRecords(
        records, {.columns = columns, .options = {.keepsDistribution = true}, .alongside = hashAll}, progress);
    tbb::parallel_sort(side.records);
    return side;
}

double share(std::uint64_t part, std::uint64_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The two distributions are compared only at edges that cut through no bucket, where both counts are exact.
double distanceOfNumbers(const Summary& a, const NumberFigures& ofA, const Summary& b, const NumberFigures& ofB)
{
    std::vector<std::pair<Bucket, double>> steps;
    for (const Bucket& bucket : ofA.distribution)
        steps.emplace_back(bucket, share(bucket.count, a.values));
    for (const Bucket& bucket : ofB.distribution)
        steps.emplace_back(bucket, -share(bucket.count, b.values));
    std::ranges::sort(steps, {}, [](const auto& step) { return step.first.low; });
    double gap = 0;
    double largest = 0;
    Number reached = -std::numeric_limits<Number>::infinity();
    for (const auto& [bucket, step] : steps) {
        if (bucket.low >= reached)
            largest = std::max(largest, std::abs(gap));
        reached = std::max(reached, bucket.high);
        gap += step;
    }
    return std::max(largest, std::abs(gap));
}

/// Values too rare to have been kept count as one, so the result errs towards "alike".
double distanceOfCounts(const Summary& a, const CountFigures& ofA, const Summary& b, const CountFigures& ofB)
{
    absl::flat_hash_map<std::uint64_t, double> gaps;
    for (const auto& [key, count] : ofA.distribution)
        gaps[key] += share(count, a.values);
    for (const auto& [key, count] : ofB.distribution)
        gaps[key] -= share(count, b.values);
    double total = 0;
    double rest = (a.values > 0 ? 1 : 0) - (b.values > 0 ? 1 : 0);
    for (const auto& [key, gap] : gaps) {
        total += std::abs(gap);
        rest -= gap;
    }
    return (total + std::abs(rest)) / 2;
}

double distanceOf(const Summary& a, const Summary& b)
{
    if (a.numbers && b.numbers)
        return distanceOfNumbers(a, *a.numbers, b, *b.numbers);
    return a.counts && b.counts ? distanceOfCounts(a, *a.counts, b, *b.counts) : 0;
}

/// By name, each in the type that most records give it.
void addColumns(Side& side, std::optional<ColumnStatistics> ColumnChange::* member,
                std::map<std::string, ColumnChange>& changes)
{
    for (ColumnStatistics& column : side.statistics.columns) {
        std::optional<ColumnStatistics>& kept = changes[column.profile.key.name].*member;
        if (!kept || column.profile.weight() > kept->profile.weight())
            kept = std::move(column);
    }
}

void judge(ColumnChange& change, Side& a, Side& b)
{
    change.distance = 1;
    if (!change.a || !change.b) {
        change.status = change.a ? Change::OnlyInA : Change::OnlyInB;
        return;
    }
    const ColumnProfile& inA = change.a->profile;
    const ColumnProfile& inB = change.b->profile;
    if (inA.key.dtype != inB.key.dtype) {
        change.status = Change::OtherDType;
    } else if (a.cellHashes[change.name] == b.cellHashes[change.name]) {
        change.distance = 0;
    } else {
        change.status = inA.shape && inB.shape && inA.shape != inB.shape ? Change::OtherShape : Change::Changed;
        const double presence =
            std::abs(share(inA.present, a.statistics.records) - share(inB.present, b.statistics.records));
        change.distance = std::min(1.0, std::max(presence, distanceOf(change.a->summary, change.b->summary)));
    }
}

template <typename Visit>
void forEachShared(const std::vector<HashedRecord>& own, const std::vector<HashedRecord>& others, Visit visit)
{
    auto other = others.begin();
    for (const auto& [hash, number] : own) {
        while (other != others.end() && other->first < hash)
            ++other;
        if (other != others.end() && other->first == hash)
            visit(number);
    }
}

} // namespace

std::string ColumnChange::note() const
{
    if (a && b && status == Change::OtherDType)
        return fmt::format("{} → {}", dtypeName(a->profile.key.dtype), dtypeName(b->profile.key.dtype));
    if (a && b && a->profile.lengthText() != b->profile.lengthText())
        return fmt::format("length {} → {}", a->profile.lengthText(), b->profile.lengthText());
    return {};
}

std::string RecordComparison::verdict() const
{
    if (haveSameRecords)
        return fmt::format("Both hold the same {}.", counted(recordsOfA, "record"));
    return fmt::format("A has {} and B has {}, of which {} also in A.", counted(recordsOfA, "record"),
                       grouped(recordsOfB),
                       sharedRecords == 0   ? "none is"
                       : sharedRecords == 1 ? "1 is"
                                            : grouped(sharedRecords) + " are");
}

RecordComparison compareRecords(const RecordSet& a, const RecordSet& b, const ColumnChoice& columns, Progress& progress)
{
    Side sideA = readSide(a, columns, progress);
    Side sideB = readSide(b, columns, progress);
    RecordComparison comparison{.recordsOfA = sideA.statistics.records,
                                .recordsOfB = sideB.statistics.records,
                                .problems = sideA.statistics.report.problems};
    std::ranges::copy(sideB.statistics.report.problems, std::back_inserter(comparison.problems));
    forEachShared(sideB.records, sideA.records, [&](RecordNumber) { ++comparison.sharedRecords; });
    forEachShared(sideA.records, sideB.records, [&](RecordNumber number) { comparison.sharedOfA.add(number); });
    comparison.haveSameRecords =
        std::ranges::equal(sideA.records, sideB.records, {}, &HashedRecord::first, &HashedRecord::first);

    std::map<std::string, ColumnChange> changes;
    addColumns(sideA, &ColumnChange::a, changes);
    addColumns(sideB, &ColumnChange::b, changes);
    for (auto& [name, change] : changes) {
        change.name = name;
        judge(change, sideA, sideB);
        comparison.columns.push_back(std::move(change));
    }
    std::ranges::stable_sort(comparison.columns, std::greater(), [](const ColumnChange& change) {
        return std::pair(change.distance, change.status != Change::Same);
    });
    return comparison;
}

} // namespace tensorscope
