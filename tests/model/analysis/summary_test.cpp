#include "model/analysis/summary/summary.h"
#include "model/analysis/summary/summary_builder.h"
#include "model/analysis/summary/summary_json.h"
#include "model/analysis/tensors/heatmap.h"
#include "tests/support/registry.h"

#include <numeric>

namespace tensorscope::test {

class SummaryTest : public QObject {
    Q_OBJECT

    Chance m_chance{9};

    /// In random pieces, shared between two builders that are then merged.
    Summary summarise(Values values, const SummaryOptions& options)
    {
        return summarise(values, options, Chance(m_chance.bits()));
    }

    Summary summarise(Values values, const SummaryOptions& options, Chance pieces)
    {
        std::array builders = {SummaryBuilder(values.dtype, options), SummaryBuilder(values.dtype, options)};
        for (std::size_t first = 0; first < values.size;) {
            const std::size_t count = std::min(values.size - first, 1 + pieces.below(pieces.oneIn(4) ? 100'000 : 3000));
            builders.at(m_chance.below(2)).add(values.slice(std::exchange(first, first + count), count));
        }
        builders[0].merge(builders[1]);
        while (std::optional<Refinement> refinement = builders[0].nextRefinement()) {
            Refinement other = *refinement;
            const std::size_t cut = m_chance.below(values.size + 1);
            refinement->add(values.slice(cut, values.size - cut));
            other.add(values.slice(0, cut));
            refinement->merge(other);
            builders[0].refine(*refinement);
        }
        return builders[0].summary();
    }

    static void checkHistogram(const Histogram& histogram, const std::vector<Number>& sorted)
    {
        const auto rankOf = [&sorted](Number edge) {
            return static_cast<std::uint64_t>(std::ranges::lower_bound(sorted, edge) - sorted.begin());
        };
        const std::size_t bins = histogram.counts.size();
        const std::uint64_t end = histogram.holdsLastEdge
                                      ? std::ranges::upper_bound(sorted, histogram.edge(bins)) - sorted.begin()
                                      : rankOf(histogram.edge(bins));
        QCOMPARE(histogram.below, rankOf(histogram.edge(0)));
        QCOMPARE(histogram.above, sorted.size() - end);
        for (std::size_t bin = 0; bin < bins; ++bin)
            QCOMPARE(histogram.counts[bin],
                     (bin + 1 == bins ? end : rankOf(histogram.edge(bin + 1))) - rankOf(histogram.edge(bin)));
    }

    /// By NumPy's rule "inverted_cdf". Where they need not be exact, each must be within 1% of its rank.
    static void checkQuantiles(const NumberFigures& figures, const std::vector<Number>& sorted, std::size_t distinct)
    {
        const auto count = static_cast<double>(sorted.size());
        QVERIFY(figures.quantilesAreExact || (sorted.size() > mostExactValues && distinct > mostExactFloats));
        for (std::size_t i = 0; i < quantileShares.size(); ++i) {
            const Number given = figures.quantiles[i];
            const double rank = quantileShares[i] * count;
            if (figures.quantilesAreExact)
                QVERIFY(given == sorted[static_cast<std::size_t>(std::ceil(rank)) - 1]);
            const auto below = static_cast<double>(std::ranges::lower_bound(sorted, given) - sorted.begin());
            const auto upTo = static_cast<double>(std::ranges::upper_bound(sorted, given) - sorted.begin());
            QVERIFY2(below <= rank + count / 100 && upTo >= rank - count / 100, qPrintable(asText(quantileShares[i])));
        }
    }

    static void checkMoments(const NumberFigures& figures, const std::vector<Number>& sorted)
    {
        // The reference works on differences from the least value, in a type that squares the largest double.
        const auto precise = [](Number value) {
            return value.isInteger() ? static_cast<long double>(value.integer()) : static_cast<double>(value);
        };
        const auto average = [&](auto term) {
            return std::transform_reduce(sorted.begin(), sorted.end(), 0.0L, std::plus(), term) / sorted.size();
        };
        const long double least = precise(sorted[0]);
        const long double offset = average([&](Number value) { return precise(value) - least; });
        const long double deviation =
            std::sqrt(average([&](Number value) { return std::pow(precise(value) - least - offset, 2); }));
        QVERIFY(std::abs(figures.mean - least - offset) <= 1e-7L * deviation + 1e-15L * std::abs(figures.mean));
        QVERIFY(std::abs(figures.deviation - deviation) <= 1e-7L * deviation);
    }

    void checkNumbers(Values values)
    {
        std::vector<Number> sorted;
        for (std::size_t i = 0; i < values.size; ++i) {
            if (numberAt(values, i).isFinite())
                sorted.push_back(numberAt(values, i));
        }
        std::sort(sorted.begin(), sorted.end());
        std::vector<Number> different = sorted;
        different.erase(std::unique(different.begin(), different.end()), different.end());

        const auto bins = m_chance.pick<std::size_t>({64, 64, 1, 7, 1000});
        const NumberFigures figures = summarise(values, {.bins = bins}).numbers.value_or(NumberFigures());
        QCOMPARE(figures.nan + figures.infinite, values.size - sorted.size());
        QCOMPARE(figures.zeros, static_cast<std::uint64_t>(std::ranges::count(sorted, Number(0))));
        QVERIFY(figures.min == sorted.front() && figures.max == sorted.back());
        checkMoments(figures, sorted);
        checkQuantiles(figures, sorted, different.size());
        QVERIFY(figures.histogram.counts.size() <= bins && figures.histogram.below + figures.histogram.above == 0);
        if (different.size() > 2 * bins)
            QVERIFY(figures.histogram.counts.size() * 2 + 1 >= bins);
        checkHistogram(figures.histogram, sorted);
        checkHistogram(figures.picture(), sorted);

        const Interval range{static_cast<double>(sorted[sorted.size() / 4]), static_cast<double>(sorted.back())};
        if (range.low < range.high)
            checkHistogram(
                summarise(values, {.bins = bins, .range = range}).numbers.value_or(NumberFigures()).histogram, sorted);
    }

    /// One value of each of the distributions on which sketches go wrong.
    double awkward(int kind)
    {
        const double timestamp = 1.7e9 + 3e4 * m_chance.normal();
        switch (kind) {
        case 0: return m_chance.oneIn(50'000) ? 0 : timestamp;
        case 1: return m_chance.oneIn(30) ? -999 : 20 + m_chance.normal();
        case 2: return 1e15 + static_cast<double>(m_chance.below(500'000));
        case 3: return m_chance.oneIn(2) ? 7 : m_chance.oneIn(3) ? 0 : timestamp;
        case 4: return (m_chance.oneIn(2) ? 1e6 : -3e6) + 400 * m_chance.normal();
        case 5: return std::exp(4 * m_chance.normal());
        default: return static_cast<double>(m_chance.below(40)) * 1e12 / 3;
        }
    }

private Q_SLOTS:
    void floatsMatchANaiveReference()
    {
        for (int round = 0; round < 100 && !QTest::currentTestFailed(); ++round) {
            const double scale = m_chance.pick({1.0, 1e-6, 1e30, 1e-30, 0.0});
            const double centre = scale * m_chance.pick({0.0, 1.0, -1e5, 1e7});
            std::vector<double> items(1 + m_chance.below(round % 20 == 0 ? 200'000 : 5000), 1);
            for (double& item : std::span(items).subspan(1))
                item = m_chance.oneIn(2000) ? m_chance.pick<double>({NAN, -INFINITY, 0, -0.0})
                                            : centre + scale * m_chance.normal();
            items[0] = m_chance.oneIn(2) ? centre : 1;
            const Floats narrow(items.begin(), items.end());
            checkNumbers(valuesOf<double>(DType::Float64, items));
            checkNumbers(valuesOf<float>(DType::Float32, narrow));
        }
    }

    void integersFarFromZeroStayExact()
    {
        for (int round = 0; round < 60 && !QTest::currentTestFailed(); ++round) {
            const auto base =
                m_chance.pick<std::int64_t>({0, -500, std::int64_t{1} << 62, INT64_MIN, INT64_MAX - 100'000});
            Integers items(1 + m_chance.below(5000));
            std::ranges::generate(items, [&, spread = m_chance.pick({1, 3, 100, 100'000})] {
                return base + m_chance.between(0, spread);
            });
            checkNumbers(valuesOf<std::int64_t>(m_chance.pick({DType::Int64, DType::UInt64}), items));
        }
    }

    void awkwardDistributionsKeepTheirQuantiles()
    {
        for (int kind = 0; kind < 7; ++kind) {
            for (const std::size_t count : {mostExactValues, mostExactValues + 1, std::size_t{180'000}}) {
                std::vector<double> items(count);
                std::ranges::generate(items, [&] { return awkward(kind); });
                if (m_chance.oneIn(2)) // As timestamps and ids are.
                    std::ranges::sort(items);
                checkNumbers(valuesOf<double>(DType::Float64, items));
                checkNumbers(valuesOf<float>(DType::Float32, Floats(items.begin(), items.end())));
                checkNumbers(valuesOf<std::int64_t>(DType::Int64, Integers(items.begin(), items.end())));
                QVERIFY2(!QTest::currentTestFailed(), qPrintable(asText(std::pair(kind, count))));
            }
        }
    }

    void weightsThatAreOftenZeroKeepTheirOrder()
    {
        for (int round = 0; round < 100; ++round) {
            Floats items(100 + m_chance.below(5000));
            const std::size_t zeroShare = m_chance.below(100);
            std::ranges::generate(items,
                                  [&] { return m_chance.below(100) < zeroShare ? 0 : m_chance.normal() / 1000; });
            checkNumbers(valuesOf<float>(DType::Float32, items));
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(asText(round)));
        }
    }

    void aSentinelDoesNotFlattenThePicture()
    {
        for (const int kind : {0, 1}) {
            std::vector<double> items(100'000);
            std::ranges::generate(items, [&] { return awkward(kind); });
            items[5] = kind == 0 ? 0 : -999;
            const Histogram picture =
                summarise(valuesOf<double>(DType::Float64, items), {}).numbers.value_or(NumberFigures()).picture();
            QVERIFY(picture.below > 0 && picture.range.low > 0);
            QVERIFY(std::ranges::max(picture.counts) < items.size() / 5);
        }
    }

    void bothOfTwoModesStayInThePicture()
    {
        std::vector<double> items(100'000);
        std::ranges::generate(items, [this] { return awkward(4); });
        const Histogram picture =
            summarise(valuesOf<double>(DType::Float64, items), {}).numbers.value_or(NumberFigures()).picture();
        QCOMPARE(picture.below + picture.above, 0);
    }

    void figuresDoNotDependOnHowTheWorkWasShared()
    {
        for (int kind = 0; kind < 7; ++kind) {
            std::vector<double> items(150'000);
            std::ranges::generate(items, [&] { return awkward(kind); });
            const Integers integers(items.begin(), items.end());
            std::array<Json, 2> figures;
            for (Json& json : figures)
                addSummaryJson(summarise(valuesOf<std::int64_t>(DType::Int64, integers), {}, Chance(kind)), json);
            COMPARE(figures[0], figures[1]);
        }
    }

    void hugeValuesThatCancelLeaveTheMeanOfTheRest()
    {
        std::vector<double> items(1000, 5);
        items.front() = 1e20;
        items.back() = -1e20;
        QCOMPARE(summarise(valuesOf<double>(DType::Float64, items), {}).numbers.value_or(NumberFigures()).mean, 4.99);
    }

    void idsOfAVocabularyAreCountedExactly()
    {
        Integers ids(700'000);
        std::ranges::generate(ids, [this] { return m_chance.between(0, (1 << 18) - 1); });
        const CountFigures figures =
            summarise(valuesOf<std::int64_t>(DType::Int64, ids), {}).counts.value_or(CountFigures());
        QVERIFY(figures.isExact);
        QCOMPARE(figures.distinct, std::set(ids.begin(), ids.end()).size());
        QCOMPARE(figures.commonest.at(0).count,
                 std::ranges::count(ids, static_cast<std::int64_t>(figures.commonest[0].number)));
    }

    void everyDTypeHoldsAtTheEndsOfItsRange()
    {
        for (const DTypeTraits& traits : knownDTypes()) {
            if (!isNumeric(traits.dtype) || traits.kind == Kind::Complex)
                continue;
            for (const std::size_t count : {300, 70'000}) {
                const std::string bytes = m_chance.bytes(count * traits.width);
                checkNumbers({traits.dtype, bytes.data(), count});
                QVERIFY2(!QTest::currentTestFailed(), traits.name.data());
            }
        }
        const std::vector<double> ends = {-std::numeric_limits<double>::max(), std::numeric_limits<double>::max(),
                                          5e-324};
        checkNumbers(valuesOf<double>(DType::Float64, ends));
    }

    void oneOutlierDoesNotFlattenThePicture()
    {
        Floats items(10'000);
        std::ranges::generate(items, [this] { return static_cast<float>(m_chance.normal()); });
        items[77] = 1e30F;
        const Histogram picture =
            summarise(valuesOf<float>(DType::Float32, items), {}).numbers.value_or(NumberFigures()).picture();
        QVERIFY(picture.above == 1 && picture.range.high < 10 && picture.counts.size() >= 30);
    }

    void countsAreExactOrWithinTheirBounds()
    {
        for (const std::size_t kinds : {5, 60'000, 400'000}) {
            Strings strings(300'000);
            Integers integers;
            std::map<std::int64_t, std::uint64_t> counts;
            for (std::string& string : strings) {
                integers.push_back(
                    static_cast<std::int64_t>(m_chance.oneIn(5) ? m_chance.below(3) : m_chance.below(kinds) * 77) - 1);
                ++counts[integers.back()];
                string = std::to_string(integers.back());
            }
            const Array texts = Array::ofStrings(strings, {});
            for (const Values values : {texts.values, valuesOf<std::int64_t>(DType::Int64, integers)}) {
                const CountFigures figures = summarise(values, {.commonest = 3}).counts.value_or(CountFigures());
                QCOMPARE(figures.isExact, counts.size() <= mostExactValues);
                QVERIFY(std::abs(static_cast<double>(figures.distinct) / static_cast<double>(counts.size()) - 1) <=
                        (figures.isExact ? 0 : 0.01));
                QCOMPARE(figures.commonest.size(), 3);
                for (const CommonValue& value : figures.commonest) {
                    const std::uint64_t exact =
                        counts[value.text.empty() ? static_cast<std::int64_t>(value.number) : std::stoll(value.text)];
                    QVERIFY(exact > 15'000 && exact == value.count);
                }
            }
        }
    }

    void aZoomedOutHeatmapKeepsEveryExtreme()
    {
        Floats items(std::size_t{700} * 900, 1);
        items[123 * 900 + 456] = NAN;
        items[699 * 900 + 899] = -50;
        Progress progress;
        const Heatmap map =
            computeHeatmap(*oneTensor(DType::Float32, {700, 900}, valuesOf<float>(DType::Float32, items).bytes()), 0,
                           wholeBox({700, 900}), 7, 9, progress);
        for (std::size_t cell = 0; cell < 63; ++cell) {
            QCOMPARE(map.cells[cell].hasNonFinite, cell == 9 + 4);
            QCOMPARE(map.cells[cell].min, cell == 62 ? -50.0 : 1.0);
        }
    }
};

TENSORSCOPE_TEST(SummaryTest)

} // namespace tensorscope::test

#include "summary_test.moc"
