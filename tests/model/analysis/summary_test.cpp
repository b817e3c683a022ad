#include "model/analysis/summary/summary.h"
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
        std::array builders = {SummaryBuilder(values.dtype, options), SummaryBuilder(values.dtype, options)};
        for (std::size_t first = 0; first < values.size;) {
            const std::size_t count =
                std::min(values.size - first, 1 + m_chance.below(m_chance.oneIn(4) ? 100'000 : 3000));
            builders.at(m_chance.below(2)).add(values.slice(std::exchange(first, first + count), count));
        }
        builders[0].merge(builders[1]);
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

    void checkNumbers(Values values)
    {
        std::vector<Number> sorted;
        for (std::size_t i = 0; i < values.size; ++i) {
            if (std::isfinite(numberAt(values, i)))
                sorted.push_back(numberAt(values, i));
        }
        std::ranges::sort(sorted);
        const auto count = static_cast<Number>(sorted.size());
        const auto average = [&](auto term) {
            return std::transform_reduce(sorted.begin(), sorted.end(), Number{0}, std::plus(), term) / count;
        };
        const Number offset = average([&](Number value) { return value - sorted[0]; });
        const Number deviation =
            std::sqrt(average([&](Number value) { return std::pow(value - sorted[0] - offset, 2); }));

        const auto bins = m_chance.pick<std::size_t>({64, 64, 1, 7, 1000});
        const NumberFigures figures = summarise(values, {.bins = bins}).numbers.value_or(NumberFigures());
        QCOMPARE(figures.nan + figures.infinite, values.size - sorted.size());
        QCOMPARE(figures.zeros, static_cast<std::uint64_t>(std::ranges::count(sorted, 0)));
        QVERIFY(figures.min == sorted.front() && figures.max == sorted.back());
        QVERIFY(std::abs(figures.mean - sorted[0] - offset) <= 1e-7L * deviation + 1e-15L * std::abs(figures.mean));
        QVERIFY(std::abs(figures.deviation - deviation) <= 1e-7L * deviation);
        for (std::size_t i = 0; i < quantileShares.size(); ++i) {
            const Number exact = sorted[std::llround(quantileShares[i] * static_cast<double>(sorted.size() - 1))];
            QVERIFY(std::abs(figures.quantiles[i] - exact) <=
                        (figures.quantilesAreExact ? 0 : 0.01L * std::abs(exact)) ||
                    std::abs(exact) < 1e-37L);
        }
        QVERIFY(figures.histogram.counts.size() <= bins && figures.histogram.below + figures.histogram.above == 0);
        if (std::set(sorted.begin(), sorted.end()).size() > 2 * bins)
            QVERIFY(figures.histogram.counts.size() * 2 + 1 >= bins);
        checkHistogram(figures.histogram, sorted);
        checkHistogram(figures.picture(), sorted);
        const Interval range{static_cast<double>(sorted[sorted.size() / 4]), static_cast<double>(sorted.back())};
        if (range.low < range.high)
            checkHistogram(
                summarise(values, {.bins = bins, .range = range}).numbers.value_or(NumberFigures()).histogram, sorted);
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
        for (const std::size_t kinds : {5, 3000, 400'000}) {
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
                QCOMPARE(figures.isExact, kinds < 4000);
                QVERIFY(std::abs(static_cast<double>(figures.distinct) / static_cast<double>(counts.size()) - 1) <=
                        (figures.isExact ? 0 : 0.025));
                QCOMPARE(figures.commonest.size(), 3);
                for (const CommonValue& value : figures.commonest) {
                    const std::uint64_t exact =
                        counts[value.text.empty() ? static_cast<std::int64_t>(value.number) : std::stoll(value.text)];
                    QVERIFY(exact > 15'000 && exact - value.count <= (figures.isExact ? 0 : 300));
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
