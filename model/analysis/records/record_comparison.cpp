#include "model/analysis/records/record_comparison.h"

#include "model/analysis/records/column_distance.h"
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
    std::map<std::string, StringSample> samples;
};

Side readSide(const RecordSet& records, const ColumnChoice& columns, bool drawsSamples, Progress& progress)
{
    Side side;
    std::mutex mutex;
    const auto hashAll = [&](const Batch& batch) {
        const RecordHashes hashes = hashRecords(batch);
        for (const auto& column : batch.columns) {
            if (!drawsSamples || column->dtype() != DType::String)
                continue;
            std::unique_lock lookUp(mutex);
            StringSample& sample = side.samples[column->name()];
            lookUp.unlock();
            sample.add(*column, batch.records);
        }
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
    if (side.statistics.report.isProvisional)
        return readSide(records, columns, drawsSamples, progress);
    tbb::parallel_sort(side.records);
    return side;
}

double share(std::uint64_t part, std::uint64_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

bool hasTooManyStrings(const ColumnStatistics& column)
{
    return column.summary.dtype == DType::String && !column.summary.counts.value().isExact;
}

/// Gives 0 where the strings have to be sampled.
double distanceOf(const ColumnStatistics& a, const ColumnStatistics& b)
{
    if (a.summary.numbers)
        return distanceOfNumbers(a.summary, b.summary);
    if (!a.summary.counts || hasTooManyStrings(a) || hasTooManyStrings(b))
        return 0;
    return distanceOfStrings(a.summary, b.summary);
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
        change.distance = std::min(1.0, std::max(presence, distanceOf(*change.a, *change.b)));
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
    Side sideA = readSide(a, columns, true, progress);
    Side sideB = readSide(b, columns, false, progress);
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
    std::map<std::string, std::vector<std::uint64_t>> samples;
    for (auto& [name, change] : changes) {
        change.name = name;
        judge(change, sideA, sideB);
        const bool isCompared = change.status == Change::Changed || change.status == Change::OtherShape;
        if (isCompared && (hasTooManyStrings(change.a.value()) || hasTooManyStrings(change.b.value())))
            samples[name] = sideA.samples[name].keys();
    }
    for (const auto& [name, distance] : distancesOfSampledStrings(a, b, samples, progress))
        changes[name].distance = std::max(changes[name].distance, distance);
    for (auto& [name, change] : changes)
        comparison.columns.push_back(std::move(change));
    std::ranges::stable_sort(comparison.columns, std::greater(), [](const ColumnChange& change) {
        return std::pair(change.distance, change.status != Change::Same);
    });
    return comparison;
}

} // namespace tensorscope
