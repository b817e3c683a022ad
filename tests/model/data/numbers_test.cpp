#include "model/data/kernels.h"
#include "model/data/notation.h"
#include "model/data/number_text.h"
#include "model/data/small_float.h"
#include "model/data/text.h"
#include "model/data/varints.h"
#include "model/io/wire.h"
#include "tests/support/registry.h"

#include <hwy/targets.h>

namespace tensorscope::test {

class NumbersTest : public QObject {
    Q_OBJECT

    static constexpr std::array smallFloats = {DType::Float16,       DType::BFloat16,       DType::Float8E5M2,
                                               DType::Float8E4M3Fn,  DType::Float8E4M3Fnuz, DType::Float8E4M3B11Fnuz,
                                               DType::Float8E5M2Fnuz};

    static void onEveryTarget(const std::function<void()>& test)
    {
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            test();
            QVERIFY2(!QTest::currentTestFailed(), hwy::TargetName(target));
        }
    }

    template <typename T>
    static void compareSums(const std::vector<T>& items)
    {
        const simd::BlockSums<T> sums = kernels().sumBlock(std::span(items));
        double sum = 0;
        double squares = 0;
        for (const T item : items) {
            const auto offset = static_cast<double>(Number(item) - Number(sums.origin));
            sum += offset;
            squares += offset * offset;
        }

        QCOMPARE(sums.min, std::ranges::min(items));
        QCOMPARE(sums.max, std::ranges::max(items));
        QCOMPARE(sums.zeros, static_cast<std::uint64_t>(std::ranges::count(items, T{0})));
        QVERIFY(std::abs(sums.sum - sum) <= 1e-9 * std::sqrt(squares) &&
                std::abs(sums.sumOfSquares - squares) <= 1e-9 * squares);
    }

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void smallFloatsHaveTheirPublishedRanges()
    {
        Floats largest;
        for (const DType dtype : smallFloats) {
            largest.push_back(0);
            for (std::uint32_t bits = 0; bits < 1U << (8 * widthOf(dtype)); ++bits)
                largest.back() = std::max(
                    largest.back(), std::isfinite(smallFloatValue(dtype, bits)) ? smallFloatValue(dtype, bits) : 0);
        }
        COMPARE(largest, (Floats{65504, 3.3895314e38F, 57344, 448, 240, 30, 57344}));
    }

    void narrowingRoundsToNearestEven()
    {
        for (const DType dtype : smallFloats) {
            for (std::uint32_t bits = 0; std::isfinite(smallFloatValue(dtype, bits + 1)); ++bits) {
                const double low = smallFloatValue(dtype, bits);
                const double middle = (low + smallFloatValue(dtype, bits + 1)) / 2;
                QCOMPARE(smallFloatBits(dtype, low), bits);
                QCOMPARE(smallFloatBits(dtype, std::nextafter(middle, 0)), bits);
                QCOMPARE(smallFloatBits(dtype, middle), bits + bits % 2);
                QCOMPARE(smallFloatValue(dtype, smallFloatBits(dtype, -std::nextafter(middle, 1e300))),
                         -smallFloatValue(dtype, bits + 1));
            }
            QVERIFY(!std::isfinite(smallFloatValue(dtype, smallFloatBits(dtype, 1e39))));
            QVERIFY(std::isnan(smallFloatValue(dtype, smallFloatBits(dtype, std::nan("")))));
        }
    }

    void vectorConversionsMatchTheScalarOnes()
    {
        std::vector<std::uint16_t> patterns(65539);
        std::iota(patterns.begin(), patterns.end(), 0);
        Chance chance(2);
        Floats wide;
        for (int i = 0; i < 20003; ++i)
            wide.push_back(
                std::bit_cast<float>(static_cast<std::uint32_t>(chance.bits()) & (chance.oneIn(2) ? 0xfffff000 : ~0U)));
        onEveryTarget([&] {
            for (const DType dtype : {DType::Float16, DType::BFloat16}) {
                Floats floats(patterns.size());
                convertNumbers(valuesOf<std::uint16_t>(dtype, patterns), floats.data());
                for (std::size_t i = 0; i < patterns.size(); ++i)
                    QCOMPARE(fmt::format("{}", std::isnan(floats[i]) ? NAN : floats[i]),
                             fmt::format("{}", smallFloatValue(dtype, patterns[i])));
                std::uint64_t overflows = 0;
                const Array narrow =
                    convertArray({valuesOf<float>(DType::Float32, wide), {}, nullptr}, dtype, overflows);
                for (std::size_t i = 0; i < wide.size(); ++i)
                    QCOMPARE(narrow.values.as<std::uint16_t>()[i], smallFloatBits(dtype, wide[i]));
            }
        });
    }

    void vectorVarintsMatchTheScalarOnes()
    {
        onEveryTarget([] {
            Chance chance(3);
            for (int round = 0; round < 300; ++round) {
                std::vector<std::uint64_t> values(chance.below(round % 10 == 0 ? 5000 : 200));
                const int widest = chance.pick({7, 14, 21, 56, 64});
                Buffer packed;
                for (std::uint64_t& value : values)
                    wire::appendVarint(packed, value = chance.bits() >> (63 - chance.below(widest)));
                Buffer decoded;
                QVERIFY(decodeVarints(packed.view(), decoded));
                QVERIFY(decoded.view() == valuesOf<std::uint64_t>(DType::UInt64, values).bytes());
                packed.append('\x80');
                QVERIFY(!decodeVarints(packed.view(), decoded));
            }
        });
    }

    void vectorSumsMatchTheScalarOnes()
    {
        onEveryTarget([] {
            Chance chance(4);
            for (int round = 0; round < 100; ++round) {
                std::vector<double> items(1 + chance.below(300));
                std::ranges::generate(items, [&] { return chance.oneIn(5) ? 0 : chance.normal() * 1e6; });
                const Floats a(items.begin(), items.end());
                const Floats b(items.rbegin(), items.rend());
                compareSums(items);
                compareSums(a);
                compareSums(Integers(items.begin(), items.end()));
                double squared = 0;
                double largest = 0;
                for (std::size_t i = 0; i < a.size(); ++i) {
                    squared += std::pow(double{a[i]} - b[i], 2);
                    largest = std::max(largest, std::abs(double{a[i]} - b[i]));
                }
                QVERIFY(std::abs(kernels().sumPairs(a, b).squaredDistance - squared) <= 1e-9 * squared);
                QCOMPARE(kernels().sumPairs(a, b).largestDistance, largest);
            }
        });
    }

    void numbersPrintAsFmtPrintsThem()
    {
        Chance chance(7);
        Floats floats = {1e-4F, std::nextafter(1e-4F, 0.0F), 0x1p23F, 0x1p23F - 0.5F, 0.001F, 100, 99.5F};
        Integers integers = {std::numeric_limits<std::int64_t>::min(), 99999999, -100000000};
        for (int i = 0; i < 200000; ++i) {
            const auto scale = std::ldexp(1.0, static_cast<int>(chance.between(-16, 26)));
            floats.push_back(static_cast<float>(chance.oneIn(20) ? scale : chance.normal() * scale));
            integers.push_back(static_cast<std::int64_t>(chance.bits()) >> chance.below(64));
        }
        Strings expected;
        for (const float value : floats)
            expected.push_back(fmt::format("{}{}", value, value == std::floor(value) ? ".0" : ""));
        Buffer text;
        appendNumbers(text, valuesOf<float>(DType::Float32, floats), {", "});
        QVERIFY(text.view() == fmt::format("{}", fmt::join(expected, ", ")));
        text.clear();
        appendNumbers(text, valuesOf<std::int64_t>(DType::Int64, integers), {";"});
        QVERIFY(text.view() == fmt::format("{}", fmt::join(integers, ";")));
    }

    void valuesPrintInTheNotation()
    {
        Buffer text;
        const Floats floats = {1, 0.1F, -0.0F, 1e20F, 16777216, NAN, -INFINITY};
        notation::appendList(text, valuesOf<float>(DType::Float32, floats));
        COMPARE(text.view(), R"([1.0, 0.1, -0.0, 1e+20, 16777216.0, "NaN", "-Infinity"])");
        text.clear();
        notation::appendArray(text, Array::ofStrings({"a\"\n", "\xff", "\x1b[0m\u009b", "é"}, {2, 2}));
        COMPARE(text.view(), "[[\"a\\\"\\n\", {\"base64\": \"/w==\"}], [\"\\u001b[0m\\u009b\", \"é\"]]");
    }

    void textStaysText()
    {
        COMPARE(printable("a\x1b[31m\n\xff é"), "a\\x1b[31m\\n\\xff é");
        COMPARE(printable(toUtf8(U"\ufeffa")), "\\xef\\xbb\\xbfa");
        COMPARE(pythonQuoted("a\"\\\n"), "\"a\\\"\\\\\\n\"");
        for (const std::string word : {"plain", "", "it's $HOME `x` *", "two\nlines \\ '\xff"})
            QVERIFY(shell("printf %s " + shellQuoted(word), ".").output == word);
    }
};

TENSORSCOPE_TEST(NumbersTest)

} // namespace tensorscope::test

#include "numbers_test.moc"
