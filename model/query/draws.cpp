#include "model/query/draws.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/notation.h"
#include "model/query/filter/value_list.h"

namespace tensorscope {
namespace {

/// They keep a sample, a shuffle and a split by hash(row()) independent of one another.
enum class Lottery : std::uint8_t { Sample = 1, Shuffle = 2 };

std::string lotExpression(Lottery lottery, std::uint64_t seed)
{
    return fmt::format("hash(row(), {}, {})", seed, static_cast<int>(lottery));
}

/// The lot that has `count` below it. Counting the lots by their first digits spares keeping them all.
double lotAfter(std::uint64_t count, const RowSet& numbers, std::uint64_t seed, const Progress& progress)
{
    constexpr std::size_t binCount = 4096;
    const auto forEachLot = [&](const auto& visit) {
        numbers.forEach([&](RecordNumber number) {
            progress.throwIfCancelled();
            const double lot = ValueHash()
                                   .add(Number(number))
                                   .add(Number(seed))
                                   .add(Number(static_cast<int>(Lottery::Sample)))
                                   .share();
            visit(lot, static_cast<std::size_t>(lot * binCount));
        });
    };
    std::vector<std::uint64_t> counts(binCount);
    forEachLot([&counts](double, std::size_t bin) { ++counts[bin]; });
    std::size_t deciding = 0;
    for (; count >= counts[deciding]; ++deciding)
        count -= counts[deciding];
    std::vector<double> lots;
    forEachLot([&](double lot, std::size_t bin) {
        if (bin == deciding)
            lots.push_back(lot);
    });
    std::ranges::sort(lots);
    return lots[count];
}

} // namespace

std::string filterForSample(const SampleSize& size, std::uint64_t seed, const std::function<RowSet()>& candidates,
                            const Progress& progress)
{
    double bound = size.percent.value_or(100) / 100;
    if (const RowSet numbers = size.percent ? RowSet() : candidates(); size.count < numbers.size())
        bound = lotAfter(size.count, numbers, seed, progress);
    return fmt::format("{} < {}", lotExpression(Lottery::Sample, seed), bound);
}

std::string orderForShuffle(std::uint64_t seed)
{
    return lotExpression(Lottery::Shuffle, seed);
}

std::string filterForUnique(const std::vector<std::string>& columns, const std::string& among)
{
    std::vector<std::string> arguments = {filterString("duplicate")};
    if (std::ranges::count(columns, "*") == 0)
        std::ranges::transform(columns, std::back_inserter(arguments), filterString);
    if (!among.empty())
        arguments.push_back('(' + among + ')');
    return fmt::format("not finding({})", fmt::join(arguments, ", "));
}

} // namespace tensorscope
