#include "model/analysis/relations/ranking.h"

#include "model/analysis/records/per_column.h"
#include "model/analysis/records/record_statistics.h"
#include "model/analysis/relations/value_classes.h"
#include "model/analysis/summary/value_keys.h"
#include <numeric>

namespace tensorscope {
namespace {

using Class = ValueClasses::Class;

constexpr std::size_t mostCategories = 1023;
constexpr std::size_t mostTargetClasses = 255;
constexpr std::size_t mostStretches = 64;
constexpr std::size_t mostTargetStretches = 16;
constexpr std::size_t longestToldApart = 255;
constexpr Class noClass = 0xffff;

/// How many records have each class of a column, by their class of the target.
struct CrossTable {
    std::size_t width = 0;
    std::vector<std::uint64_t> counts;

    std::size_t height() const { return counts.size() / width; }
    std::span<const std::uint64_t> row(std::size_t index) const
    {
        return std::span(counts).subspan(index * width, width);
    }

    void add(std::size_t own, std::size_t ofTarget, std::uint64_t count)
    {
        if (own >= height())
            counts.resize((own + 1) * width);
        counts[own * width + ofTarget] += count;
    }

    /// With every `factor` neighbouring classes of the other as one.
    void merge(const CrossTable& other, std::size_t factor = 1)
    {
        for (std::size_t i = 0; i < other.counts.size(); ++i)
            add(i / width / factor, i % width, other.counts[i]);
    }
};

/// The records of one class of the column are guessed from the others of that class, and from `trust` more that are
/// like the whole.
double lossOf(std::span<const std::uint64_t> counts, std::span<const double> shares, double trust)
{
    const auto all = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    double loss = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (const auto count = static_cast<double>(counts[i]); count > 0)
            loss -= count * std::log((count - 1 + trust * shares[i]) / (all - 1 + trust));
    }
    return loss;
}

double scoreOf(const CrossTable& table, const std::vector<std::uint64_t>& totals)
{
    const auto all = static_cast<double>(std::reduce(totals.begin(), totals.end()));
    std::vector<double> shares;
    double entropy = 0;
    for (const std::uint64_t total : totals) {
        shares.push_back(static_cast<double>(total) / all);
        entropy -= total == 0 ? 0 : static_cast<double>(total) * std::log(shares.back());
    }
    std::vector<std::uint64_t> absent = totals;
    for (std::size_t i = 0; i < table.counts.size(); ++i)
        absent[i % table.width] -= table.counts[i];
    double least = entropy;
    for (const double trust : {0.01, 1.0, 10.0, 100.0, 1000.0}) {
        double loss = lossOf(absent, shares, trust);
        for (std::size_t own = 0; own < table.height(); ++own)
            loss += lossOf(table.row(own), shares, trust);
        least = std::min(least, loss);
    }
    return 1 - least / entropy;
}

/// The same number of stretches does not suit a hundred records and a million.
double bestScoreOf(CrossTable table, bool isOrdered, const std::vector<std::uint64_t>& totals)
{
    double best = scoreOf(table, totals);
    while (isOrdered && table.height() > 2) {
        CrossTable coarser{table.width};
        coarser.merge(table, 2);
        table = std::move(coarser);
        best = std::max(best, scoreOf(table, totals));
    }
    return best;
}

/// One item of each cell that has any, which `salt` and the record's number choose.
struct PickedItems {
    std::vector<Row> rows;
    Buffer items;
    DType dtype;

    PickedItems(const Column& column, const Batch& batch, std::uint64_t salt) : dtype(column.dtype())
    {
        rows.reserve(column.cellCount());
        if (column.isScalar())
            items.append(column.values().bytes());
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
            const Row row = column.rowOf(cell);
            if (!column.isScalar()) {
                const Values values = column.values(cell);
                if (values.size == 0)
                    continue;
                items.append(values.slice(scrambled(2 * batch.records[row].number + salt) % values.size, 1).bytes());
            }
            rows.push_back(row);
        }
    }

    Values values() const { return {dtype, items.data(), rows.size()}; }
};

/// The ways in which a column may tell. Integers may be amounts or names, so they are tried as both.
struct Ways {
    std::vector<ValueClasses> classes;
    bool variesInLength = false;

    explicit Ways(const ColumnStatistics& column) : variesInLength(!column.profile.lengths.isConstant())
    {
        if (column.summary.numbers)
            classes.push_back(ValueClasses::ofQuantiles(column.summary, mostStretches));
        if (column.summary.counts)
            classes.push_back(ValueClasses::ofCommonest(column.summary, mostCategories));
    }
};

struct Tally {
    const Ways* ways;
    std::vector<CrossTable> tables; ///< One for each way, and a last one for the length.

    void add(const Column& column, const Batch& batch, const std::vector<Class>& targets)
    {
        const PickedItems picked(column, batch, 0);
        for (std::size_t way = 0; way < ways->classes.size(); ++way) {
            const std::vector<Class> classes = ways->classes[way].classify(picked.values());
            for (std::size_t i = 0; i < classes.size(); ++i) {
                if (const Class target = targets[picked.rows[i]]; target != noClass)
                    tables[way].add(classes[i], target, 1);
            }
        }
        for (std::size_t cell = 0; ways->variesInLength && cell < column.cellCount(); ++cell) {
            const std::size_t length = column.values(cell).size; // Long ones go by their first few bits.
            const std::size_t extraBits = std::max<std::size_t>(std::bit_width(length), 5) - 5;
            if (const Class target = targets[column.rowOf(cell)]; target != noClass)
                tables.back().add(std::min(16 * extraBits + (length >> extraBits), longestToldApart), target, 1);
        }
    }

    void merge(const Tally& other)
    {
        for (std::size_t i = 0; i < tables.size(); ++i)
            tables[i].merge(other.tables[i]);
    }

    RankedColumn judged(const std::string& name, const std::vector<std::uint64_t>& totals) const
    {
        RankedColumn ranked{name};
        for (std::size_t way = 0; way < ways->classes.size(); ++way)
            ranked.score = std::max(ranked.score, bestScoreOf(tables[way], ways->classes[way].isOrdered(), totals));
        if (const double score = ways->variesInLength ? bestScoreOf(tables.back(), true, totals) : 0;
            score > ranked.score)
            return {name, score, score >= 0.0005};
        return ranked;
    }
};

ValueClasses classesOfTarget(const Summary& summary)
{
    const bool areNames = summary.counts && (!summary.numbers || summary.counts->distinct <= mostTargetClasses);
    return areNames ? ValueClasses::ofCommonest(summary, mostTargetClasses)
                    : ValueClasses::ofQuantiles(summary, mostTargetStretches);
}

const ColumnStatistics& targetAmong(const RecordStatistics& statistics, const std::string& target)
{
    const ColumnStatistics* usual = statistics.find(target);
    if (!usual || usual->summary.values == 0 || (!usual->summary.numbers && !usual->summary.counts))
        throw Error("None of the selected records has a value for the target.");
    return *usual;
}

} // namespace

std::string RankedColumn::note() const
{
    if (score >= 0.9)
        return "gives the target away: a leak?";
    return isByLength ? "by its length" : "";
}

Ranking rankColumns(const RecordSet& records, const std::string& target, const ColumnChoice& columns,
                    const std::vector<std::string>& leftOut, Progress& progress)
{
    const ColumnChoice read = columns.with({target});
    const RecordStatistics statistics = summariseRecords(
        records, {.columns = read, .options = {.commonest = mostCategories, .keepsDistribution = true}}, progress);
    const ColumnStatistics& ofTarget = targetAmong(statistics, target);
    const ValueClasses targetClasses = classesOfTarget(ofTarget.summary);
    absl::flat_hash_map<ColumnKey, Ways> ways;
    for (const ColumnStatistics& column : statistics.columns) {
        if (const std::string& name = column.profile.key.name; name != target && std::ranges::count(leftOut, name) == 0)
            ways.emplace(column.profile.key, column);
    }

    PerColumn<Tally> tallies([&](const ColumnKey& key) {
        const Ways& own = ways.at(key);
        return Tally{&own, std::vector(own.classes.size() + 1, CrossTable{targetClasses.size()})};
    });
    std::vector<std::uint64_t> totals(targetClasses.size());
    const auto work = [&](const Batch& batch) -> InOrder {
        const auto own = std::ranges::find(batch.columns, ofTarget.profile.key, &Column::key);
        if (own == batch.columns.end())
            return {};
        const PickedItems picked(**own, batch, 1);
        std::vector<Class> classes = targetClasses.classify(picked.values());
        std::vector<Class> targets(batch.size(), noClass);
        for (std::size_t i = 0; i < classes.size(); ++i)
            targets[picked.rows[i]] = classes[i];
        Batch others{.columns = batch.columns};
        std::erase_if(others.columns, [&ways](const auto& column) { return !ways.contains(column->key()); });
        tallies.add(others, [&](const Column& column, Tally& tally) { tally.add(column, batch, targets); });
        return [&totals, classes = std::move(classes)] {
            for (const Class each : classes)
                ++totals[each];
            return true;
        };
    };
    Ranking ranking{.problems = records.scan({.columns = read}, work, progress).problems};
    ranking.records = std::reduce(totals.begin(), totals.end());
    if (std::ranges::max(totals) == ranking.records)
        throw Error(
            "The target has one value in all the selected records, or no value twice, so nothing can predict it.");

    for (const ColumnStatistics& column : statistics.columns) {
        progress.throwIfCancelled();
        const ColumnKey& key = column.profile.key;
        if (!ways.contains(key))
            continue;
        RankedColumn ranked = tallies.take(key).judged(key.name, totals);
        if (ranking.columns.empty() || ranking.columns.back().name != key.name)
            ranking.columns.push_back(std::move(ranked));
        else if (ranked.score > ranking.columns.back().score)
            ranking.columns.back() = std::move(ranked);
    }
    std::ranges::stable_sort(ranking.columns, std::greater(), &RankedColumn::score);
    return ranking;
}

Json rankingJson(const Ranking& ranking)
{
    Json columns = Json::array();
    for (const RankedColumn& column : ranking.columns)
        columns.push_back({{"name", nameText(column.name)}, {"score", column.score}});
    return {{"columns", std::move(columns)}, {"records", ranking.records}};
}

} // namespace tensorscope
