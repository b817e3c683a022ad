#include "model/query/record_selection.h"
#include "model/query/tensor_selection.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

class SortTest : public QObject {
    Q_OBJECT

    Progress m_progress;
    Scratch m_scratch;

    std::vector<RecordNumber> order(const IndexedRecordsPtr& records, const View& view)
    {
        std::vector<RecordNumber> shown = numbersOf(*selectRecords(records, view, m_progress));
        if (shown != sortedSelection(applyReading(records, view, m_progress), view, m_progress))
            QTest::qFail("the table and an export would disagree", __FILE__, __LINE__);
        return shown;
    }

    IndexedRecordsPtr column(const std::vector<std::optional<FeatureValues>>& cells)
    {
        Strings payloads;
        for (const std::optional<FeatureValues>& cell : cells)
            payloads.push_back(cell ? example({{"x", *cell}}) : example({{"other", Integers{1}}}));
        return openRecords(m_scratch.write("column", framed(payloads)));
    }

private Q_SLOTS:
    void agreesWithANaiveSort()
    {
        Chance chance(4);
        std::vector<std::optional<std::int64_t>> keys(9000);
        Strings payloads;
        for (std::optional<std::int64_t>& key : keys) {
            std::map<std::string, FeatureValues> features = {{"filler", Strings{chance.bytes(1000)}}};
            if (!chance.oneIn(10)) {
                key = chance.between(-30, 30);
                features["x"] = chance.oneIn(2) ? FeatureValues(Integers{*key, 99}) : Floats{static_cast<float>(*key)};
            }
            payloads.push_back(example(features));
        }
        for (const Codec codec : {Codec::None, Codec::Gzip}) {
            const IndexedRecordsPtr records =
                openRecords(m_scratch.write(std::string(codecName(codec)), compressed(framed(payloads), codec)));
            for (int round = 0; round < 16; ++round) {
                View view{.rows = {chance.below(100), 8000 + chance.below(2000)},
                          .where = "row() % 3 != 1",
                          .sort = "x",
                          .isDescending = chance.oneIn(2)};
                view.limit = chance.pick<std::optional<std::uint64_t>>({std::nullopt, 0, 1, 2, 700, 99'999});
                std::vector<RecordNumber> expected;
                for (RecordNumber number = view.rows.first; number < std::min(view.rows.end, keys.size()); ++number) {
                    if (number % 3 != 1)
                        expected.push_back(number);
                }
                std::ranges::stable_sort(expected, {}, [&](RecordNumber number) {
                    return keys[number] ? *keys[number] * (view.isDescending ? -1 : 1) : 1000;
                });
                expected.resize(std::min(expected.size(), view.limit.value_or(expected.size())));
                QVERIFY(order(records, view) == expected);
            }
        }
    }

    void numbersAreOrderedExactlyAndBeforeText()
    {
        constexpr std::int64_t large = std::int64_t{1} << 60;
        const IndexedRecordsPtr records =
            column({Strings{""}, Integers{large + 1}, Floats{NAN}, Floats{0x1p60F}, Integers{large - 1}, std::nullopt,
                    Floats{-INFINITY}, Integers{0}, Floats{-0.0F}, Integers{}, Integers{INT64_MIN}});
        COMPARE(order(records, {.sort = "x"}), (Integers{6, 10, 7, 8, 4, 3, 1, 0, 2, 5, 9}));
        COMPARE(order(records, {.sort = "x", .isDescending = true}), (Integers{0, 1, 3, 4, 7, 8, 10, 6, 2, 5, 9}));
    }

    void longStringsAreComparedToTheirEnds()
    {
        const std::string start(5000, 's');
        COMPARE(order(column({Strings{start + "b"}, Strings{start + "a"}, Strings{start}}), {.sort = "x"}),
                (Integers{2, 1, 0}));
    }

    void everyKindOfCellComesThroughUnchanged()
    {
        for (const char* name : {"table-snappy", "states", "tensors", "clips", "snapshot-composites",
                                 "snapshot-triples", "logs", "dispatcher"}) {
            const IndexedRecordsPtr records = openRecords(fixture(name));
            Strings expected = linesOf(*records);
            std::ranges::reverse(expected);
            COMPARE(linesOf(*selectRecords(records, {.sort = "-row()"}, m_progress)), expected);
        }
    }

    void damageIsToldAlsoWhenTheLimitLeavesItOut()
    {
        const Path path = m_scratch.write("damaged", contentOf(fixture("table-plain")));
        flipBit(path, 20);
        const RecordSetPtr best = selectRecords(openRecords(path), {.sort = "id", .limit = 2}, m_progress);
        COMPARE(numbersOf(*best), (Integers{1, 2}));
        QCOMPARE(checkAllRecords(*best, m_progress).problems.size(), 1);
        const View all{.sort = "id"};
        QCOMPARE(sortedSelection(applyReading(openRecords(path), all, m_progress), all, m_progress).back(), 0);
    }

    void tensorsAreOrderedByTheirFigures()
    {
        const auto vector = [](const Floats& items) {
            return Array{valuesOf<float>(DType::Float32, items), Layout::list(items.size()), nullptr}.detached();
        };
        const TensorSetPtr tensors = tensorsInMemory({{"layer_10", vector({1, 2})},
                                                      {"layer_2", vector({NAN})},
                                                      {"layer_9", vector({5})},
                                                      {"text", Array::ofStrings({"a"}, {1})}});
        COMPARE(chooseTensors(*tensors, {.sort = "max", .isDescending = true}, m_progress), (Integers{2, 0, 1, 3}));
        COMPARE(chooseTensors(*tensors, {.where = "values == 1", .sort = "max", .limit = 1}, m_progress), Integers{2});
        COMPARE(chooseTensors(*tensors, {.sort = "name_rank"}, m_progress), (Integers{1, 2, 0, 3}));
        VERIFY_CONTAINS(errorOf([&] { chooseTensors(*tensors, {.sort = "maximum"}, m_progress); }), "max");
    }
};

TENSORSCOPE_TEST(SortTest)

} // namespace tensorscope::test

#include "sort_test.moc"
