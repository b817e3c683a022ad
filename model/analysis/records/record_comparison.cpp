#include "model/analysis/records/record_comparison.h"

#include "model/analysis/records/column_distance.h"
#include "model/analysis/records/record_hash.h"
#include "model/data/text.h"

#include <tbb/parallel_sort.h>

#include "model/analysis/records/column_movement.h"
#include <mutex>

namespace tensorscope {
namespace {

using HashedRecord = std::pair<std::uint64_t, RecordNumber>;

struct RecordSide {
    RecordStatistics statistics;
    std::vector<HashedRecord> records;                          ///< By hash.
    absl::flat_hash_map<std::string, std::uint64_t> cellHashes; ///< Summed over each column.
    std::map<std::string, StringSample> samples;
};

RecordSide readSide(const RecordSet& records, const ColumnChoice& columns, bool drawsSamples, Progress& progress)
{
    RecordSide side;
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

bool hasTooManyStrings(const ColumnStatistics& column)
{
    return column.summary.dtype == DType::String && !column.summary.counts.value().isExact;
}

SampleSizes sizesOf(const ColumnChange& change)
{
    return {change.a.value().profile.present, change.b.value().profile.present};
}

SampledDistance distanceOf(const ColumnChange& change)
{
    const Summary& a = change.a.value().summary;
    const Summary& b = change.b.value().summary;
    if (a.numbers)
        return {distanceOfNumbers(a, b), sizesOf(change).noiseOfNumbers(a, b)};
    if (!a.counts)
        return {};
    return {distanceOfStrings(a, b), sizesOf(change).noiseOfStrings(a, b)};
}

std::string presenceText(SampleSizes present, SampleSizes records)
{
    const double before = shareOf(present.a, records.a);
    const double after = shareOf(present.b, records.b);
    const bool isPlain =
        std::abs(before - after) >= 0.05 && std::min(before, after) >= 0.01 && std::max(before, after) <= 0.99;
    return isPlain ? fmt::format("present in {:.0f}%, then {:.0f}%", 100 * before, 100 * after)
                   : fmt::format("present in {}, then {}", percentage(present.a, records.a),
                                 percentage(present.b, records.b));
}

/// A column can drift in how often it is there, and in its values. Each has a noise of its own.
void measure(ColumnChange& change, const SampledDistance& values, SampleSizes records, const ColumnHints& hints)
{
    const auto [inA, inB] = sizesOf(change);
    const SampledDistance presence{std::abs(shareOf(inA, records.a) - shareOf(inB, records.b)),
                                   records.noiseOfShare(shareOf(inA + inB, records.a + records.b))};
    change.distance = std::min(1.0, std::max(presence.distance, values.distance));
    change.noise = std::max(presence.noise, values.noise);
    std::vector<std::string> movements;
    if (presence.distance > presence.noise) {
        change.noise = presence.noise;
        movements.push_back(presenceText({inA, inB}, records));
    }
    if (values.distance > values.noise) {
        change.noise = values.noise;
        movements.push_back(movementBetween(change.a.value().summary, change.b.value().summary,
                                            hints.contains(change.name) ? hints.at(change.name) : ColumnHint()));
    }
    if (change.status == Change::OtherShape) // No chance changes a shape.
        change.noise = 0;
    change.movement = fmt::format("{}", fmt::join(movements, "; "));
}

/// By name, each in the type that most records give it.
void addColumns(RecordSide& side, std::optional<ColumnStatistics> ColumnChange::* member,
                std::map<std::string, ColumnChange>& changes)
{
    for (ColumnStatistics& column : side.statistics.columns) {
        std::optional<ColumnStatistics>& kept = changes[column.profile.key.name].*member;
        if (!kept || column.profile.weight() > kept->profile.weight())
            kept = std::move(column);
    }
}

void judge(ColumnChange& change, RecordSide& a, RecordSide& b)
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
        return fmt::format("{}{}length {} → {}", movement, movement.empty() ? "" : "; ", a->profile.lengthText(),
                           b->profile.lengthText());
    return movement;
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

std::string RecordComparison::driftVerdict() const
{
    if (haveSameRecords || recordsOfA == 0 || recordsOfB == 0)
        return {};
    constexpr std::size_t mostNamed = 6;
    std::vector<std::string> names;
    const auto drifted = static_cast<std::size_t>(std::ranges::count_if(columns, &ColumnChange::hasDrifted));
    for (const ColumnChange& change : std::span(columns).first(std::min(drifted, mostNamed)))
        names.push_back(printable(change.name, 60));
    if (drifted == 0)
        return "No column differs by more than chance would make it.";
    return fmt::format("{} of {} {} drifted: {}{}.", grouped(drifted), counted(columns.size(), "column"),
                       drifted == 1 ? "has" : "have", fmt::join(names, ", "), drifted > mostNamed ? " and more" : "");
}

RecordComparison compareRecords(const RecordSet& a, const RecordSet& b, const ColumnChoice& columns, Progress& progress)
{
    RecordSide sideA = readSide(a, columns, true, progress);
    RecordSide sideB = readSide(b, columns, false, progress);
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
    const SampleSizes records{comparison.recordsOfA, comparison.recordsOfB};
    std::map<std::string, DrawnStrings> samples;
    for (auto& [name, change] : changes) {
        change.name = name;
        judge(change, sideA, sideB);
        if (change.status != Change::Changed && change.status != Change::OtherShape)
            continue;
        if (hasTooManyStrings(change.a.value()) || hasTooManyStrings(change.b.value()))
            samples[name] = {sideA.samples[name].keys(), sizesOf(change)};
        else
            measure(change, distanceOf(change), records, a.info().hints);
    }
    for (const auto& [name, distance] : distancesOfSampledStrings(a, b, samples, progress))
        measure(changes[name], distance, records, a.info().hints);
    for (auto& [name, change] : changes)
        comparison.columns.push_back(std::move(change));
    std::ranges::stable_sort(comparison.columns, std::greater(), [](const ColumnChange& change) {
        return std::tuple(change.hasDrifted(), change.distance, change.status != Change::Same);
    });
    return comparison;
}

} // namespace tensorscope
