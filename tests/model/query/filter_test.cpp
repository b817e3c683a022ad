#include "model/analysis/records/decoding_guesses.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/record_selection.h"
#include "model/query/record_sort.h"
#include "model/query/tensor_selection.h"
#include "tests/support/registry.h"

#include <numeric>

namespace tensorscope::test {

class FilterTest : public QObject {
    Q_OBJECT

    /// A record for the naive evaluator, and a random expression together with what it means.
    using List = std::vector<double>;
    using Plain = std::map<std::string, List>;
    template <typename T>
    struct Term {
        std::string text;
        std::function<T(const Plain&, std::optional<std::size_t> item)> of;
        std::set<std::string> itemwise; ///< The columns that any() and all() step through.
    };

    Chance m_chance{10};
    Progress m_progress;
    Scratch m_scratch;

    static List columnOf(const Plain& record, const std::string& name)
    {
        return record.contains(name) ? record.at(name) : List();
    }

    static std::vector<std::pair<double, double>> pairsOf(const List& a, const List& b)
    {
        std::vector<std::pair<double, double>> pairs;
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t j = 0; j < b.size(); ++j) {
                if (i == j || a.size() == 1 || b.size() == 1)
                    pairs.emplace_back(a[i], b[j]);
            }
        }
        return pairs;
    }

    template <typename A, typename B>
    static std::set<std::string> both(A a, const B& b)
    {
        a.itemwise.insert(b.itemwise.begin(), b.itemwise.end());
        return a.itemwise;
    }

    Term<List> value(int depth)
    {
        const auto name = m_chance.pick<std::string>({"a", "b/x-1", "c"});
        const auto number = static_cast<double>(m_chance.between(-4, 8)) / 2;
        const std::int64_t index = m_chance.between(-3, 2);
        switch (m_chance.below(depth > 0 ? 8 : 6)) {
        case 0: return {fmt::format("{}", number), [=](auto&, auto) { return List{number}; }};
        case 1:
            return {"len(" + name + ")", [=](const Plain& record, auto) {
                        return List{static_cast<double>(columnOf(record, name).size())};
                    }};
        case 2:
            return {fmt::format("{}[{}]", name, index), [=](const Plain& record, auto) {
                        const List all = columnOf(record, name);
                        const std::int64_t at = index < 0 ? index + std::ssize(all) : index;
                        return at >= 0 && at < std::ssize(all) ? List{all[at]} : List();
                    }};
        case 3:
            return {(index < 0 ? "max(" : "sum(") + name + ")", [=](const Plain& record, auto) {
                        const List all = columnOf(record, name);
                        return all.empty()
                                   ? all
                                   : List{index < 0 ? std::ranges::max(all) : std::reduce(all.begin(), all.end())};
                    }};
        case 4:
        case 5:
            return {name,
                    [=](const Plain& record, std::optional<std::size_t> item) {
                        const List all = columnOf(record, name);
                        return !item || all.size() == 1 ? all : *item < all.size() ? List{all[*item]} : List();
                    },
                    {name}};
        default: break;
        }
        const Term<List> left = value(depth - 1);
        const Term<List> right = value(depth - 1);
        const char op = m_chance.pick({'+', '-', '*'});
        return {fmt::format("({} {} {})", left.text, op, right.text),
                [=](const Plain& record, auto item) {
                    List all;
                    for (const auto& [a, b] : pairsOf(left.of(record, item), right.of(record, item)))
                        all.push_back(op == '+' ? a + b : op == '-' ? a - b : a * b);
                    return all;
                },
                both(left, right)};
    }

    Term<bool> comparison(int depth)
    {
        const Term<List> left = value(depth);
        const Term<List> right = value(depth);
        const auto op = m_chance.pick<std::string>({"==", "!=", "<", "<=", ">", ">=", "in"});
        return {
            fmt::format("{} {} ({})", left.text, op, right.text),
            [=](const Plain& record, auto item) {
                const auto holds = [&op](std::pair<double, double> pair) {
                    const auto [a, b] = pair;
                    return op == "<" ? a < b : op == "<=" ? a <= b : op == ">" ? a > b : op == ">=" ? a >= b : a == b;
                };
                return std::ranges::any_of(pairsOf(left.of(record, item), right.of(record, item)), holds) !=
                       (op == "!=");
            },
            both(left, right)};
    }

    Term<bool> condition(int depth)
    {
        const std::size_t kind = depth == 0 ? 0 : m_chance.below(7);
        if (kind == 0)
            return comparison(1);
        if (kind == 1)
            return {"missing(c)", [](const Plain& record, auto) { return !record.contains("c"); }};
        const Term<bool> left = condition(depth - 1);
        if (kind == 2)
            return {m_chance.pick<std::string>({"not ", "!"}) + "(" + left.text + ")",
                    [=](const Plain& record, auto item) { return !left.of(record, item); }, left.itemwise};
        if (kind <= 4) {
            return {(kind == 3 ? "any(" : "all(") + left.text + ")", [=](const Plain& record, auto) {
                        std::size_t count = left.itemwise.empty() ? 1 : 0;
                        for (const std::string& name : left.itemwise)
                            count = std::max(count, columnOf(record, name).size());
                        std::size_t holding = 0;
                        for (std::size_t item = 0; item < count; ++item)
                            holding += left.of(record, item) ? 1 : 0;
                        return kind == 3 ? holding > 0 : holding == count;
                    }};
        }
        const Term<bool> right = condition(depth - 1);
        return {fmt::format("({} {} {})", left.text,
                            kind == 5 ? m_chance.pick({"and", "&&"}) : m_chance.pick({"or", "||"}), right.text),
                [=](const Plain& record, auto item) {
                    return kind == 5 ? left.of(record, item) && right.of(record, item)
                                     : left.of(record, item) || right.of(record, item);
                },
                both(left, right)};
    }

    std::vector<RecordNumber> hits(const IndexedRecordsPtr& records, const View& selection)
    {
        return numbersOf(*selectRecords(records, selection, m_progress));
    }

private Q_SLOTS:
    void agreesWithANaiveEvaluator()
    {
        std::vector<Plain> plain(150);
        Strings payloads;
        for (Plain& record : plain) {
            std::map<std::string, FeatureValues> features;
            for (const std::string name : {"a", "b/x-1", "c"}) {
                if (m_chance.oneIn(6))
                    continue;
                List& list = record[name] =
                    List(name == "a" && !m_chance.oneIn(40) ? 1 : m_chance.pick({0, 1, 1, 2, 3, 9}));
                const bool isWhole = name == "a" || (name == "c" && m_chance.oneIn(2));
                std::ranges::generate(list,
                                      [&] { return static_cast<double>(m_chance.between(-2, 6)) / (isWhole ? 1 : 2); });
                features[name] =
                    isWhole ? FeatureValues(Integers(list.begin(), list.end())) : Floats(list.begin(), list.end());
            }
            payloads.push_back(example(features));
        }
        const IndexedRecordsPtr records = openRecords(m_scratch.write("random", framed(payloads)));
        for (int round = 0; round < 2500; ++round) {
            const Term<bool> filter = condition(round % 4);
            std::vector<RecordNumber> expected;
            for (RecordNumber number = 0; number < plain.size(); ++number) {
                if (filter.of(plain[number], std::nullopt))
                    expected.push_back(number);
            }
            QVERIFY2(hits(records, {.where = filter.text}) == expected, filter.text.c_str());
        }
    }

    void followsTheManualInItsDetails()
    {
        const IndexedRecordsPtr records = openRecords(m_scratch.write(
            "part-00003",
            framed({example({{"x", Floats{0.1F}},
                             {"n", Integers{9007199254740993}},
                             {"odd `name`", Strings{"error: é", "\xff"}}}),
                    example({{"x", Floats{NAN, -INFINITY}}, {"n", Integers{-7}}, {"0/id", Integers{}}})})));
        const std::map<std::string, std::vector<RecordNumber>> cases = {
            {"x == 0.1", {0}},
            {"0.1 >= x[0]", {0}},
            {"n == 9007199254740992", {}},
            {"n > 9007199254740992.5", {0}},
            {"n % 4 == 1 and n < 0", {1}},
            {"1 + 2 * 3 == -n", {1}},
            {"isnan(x) and isinf(x)", {1}},
            {"x != x", {}},
            {R"(`odd ``name``` ~ "^err.*\u00e9$")", {0}},
            {R"(`odd ``name```[-1] == "\xff")", {0}},
            {"size(`odd ``name```) == 1", {0}},
            {"not missing(0/id) and len(0/id) == 0", {1}},
            {R"(dtype(x) == "float32" and file() ~ "00003" and row() in (1, 5))", {1}},
            {"n not in (-7, 3)", {0}},
            {"mean(n) / 2 == -3.5", {1}}};
        for (const auto& [filter, expected] : cases)
            QVERIFY2(hits(records, {.where = filter}) == expected, filter.c_str());
    }

    /// "x[0] > 1" is worked out a row at a time, and "x > 1" for a whole column in its own type.
    void aWholeColumnComparesAsItsItemsDo()
    {
        for (const DTypeTraits& type : knownDTypes()) {
            if (!isNumeric(type.dtype))
                continue;
            Batch batch{.records = std::vector<RecordOrigin>(300)};
            const auto column = std::make_shared<Column>(ColumnKey{"x", type.dtype});
            for (Row row = 0; row < batch.size(); ++row) {
                const char filler = m_chance.pick({'\0', '\xff'});
                std::string item(type.width, filler);
                item[m_chance.oneIn(2) ? 0 : type.width - 1] =
                    static_cast<char>(m_chance.pick({0, 1, 2, 63, 127, 128, 255}));
                column->items().append(item);
                column->endCell(row);
            }
            batch.columns = {column};
            for (const char* op : {"==", "<", "<=", ">", ">="}) {
                for (const char* bound : {"0", "1", "-1", "0.5", "-1.5", "127", "1e39", "-1e308", "9223372036854775807",
                                          "-9223372036854775808", "18446744073709551615", "18446744073709551616"})
                    COMPARE(Filter(fmt::format("x {} {}", op, bound)).select(batch, m_progress),
                            Filter(fmt::format("x[0] {} {}", op, bound)).select(batch, m_progress));
            }
        }
    }

    void mistakesPointAtTheirPlace()
    {
        const std::map<std::string, std::size_t> cases = {
            {"a == ", 5},     {"a = 1", 2},   {"(a > 1", 6},   {"a b", 2},
            {"a ~ \"(\"", 4}, {"lenn(a)", 0}, {"a == 'x'", 5}, {std::string(101, '(') + "a", 101}};
        for (const auto& [text, position] : cases) {
            try {
                parseFilter(text);
                QFAIL(text.c_str());
            } catch (const FilterError& error) {
                QCOMPARE(error.position(), position);
            }
        }
        VERIFY_CONTAINS(errorOf([this] { hits(openRecords(fixture("table-plain")), {.where = "scor > 1"}); }),
                        "Did you mean \"score\"");
    }

    void rowsComeBeforeTheFilterAndTheLimitAfter()
    {
        COMPARE(hits(openRecords(fixture("table-gzip")), {.rows = {10, 60}, .where = "len(tags) == 3", .limit = 2}),
                (Integers{11, 15}));
    }

    void draggingOverBinsSelectsExactlyTheirRecords()
    {
        Strings payloads;
        for (int i = 0; i < 600; ++i)
            payloads.push_back(example({{"f", Floats{i == 0   ? 1e9F
                                                     : i == 1 ? -INFINITY
                                                              : static_cast<float>(i % 70) / 10}},
                                        {"n", Integers(i % 9, i)}}));
        const IndexedRecordsPtr records = openRecords(m_scratch.write("binned", framed(payloads)));
        for (const auto& [name, measure] : {std::pair("f", Measure::Values), std::pair("n", Measure::Lengths)}) {
            for (const std::optional<Interval>& range :
                 {std::optional<Interval>(), std::optional(Interval{0.3, 6.3})}) {
                const ColumnStatistics column =
                    summariseRecords(*records, {ColumnChoice::only({name}), measure, {.bins = 20, .range = range}},
                                     m_progress)
                        .columns.at(0);
                const Histogram histogram = column.summary.numbers.value_or(NumberFigures()).picture();
                for (int bin = -1; bin <= std::ssize(histogram.counts); ++bin) {
                    const std::string filter = filterForBins(column.profile.key, measure, histogram, bin, bin);
                    QVERIFY2(hits(records, {.where = filter}).size() == (bin < 0 ? histogram.below
                                                                         : bin < std::ssize(histogram.counts)
                                                                             ? histogram.counts[bin]
                                                                             : histogram.above),
                             filter.c_str());
                }
            }
        }
    }

    void decodedColumnsAreWhatFiltersSee()
    {
        const IndexedRecordsPtr records = openRecords(fixture("encoded"));
        const View selection{
            .where = "tensor[0] == 3 and max(pixels) == 26",
            .columns = {"pixels"},
            .decodings = {Decoding::parse("tensor=tensor"), Decoding::parse("pixels=uint8[height,-1]")}};
        COMPARE(
            linesOf(*selectRecords(records, selection, m_progress)),
            Strings{
                R"({"pixels": [[3, 4, 5, 6, 7, 8], [9, 10, 11, 12, 13, 14], [15, 16, 17, 18, 19, 20], [21, 22, 23, 24, 25, 26]]})"});
        COMPARE(plausibleDecodings(readRecord(*records, 0, m_progress), "pixels").at(0).text(),
                "pixels=uint8[height,width,1]");
    }

    void strangeComparisonsAreRefusedRatherThanEmpty()
    {
        const IndexedRecordsPtr records = openRecords(fixture("table-plain"));
        for (const char* filter :
             {R"(id == "7")", "name > 3", R"(id ~ "7")", "name + 1 > 2", R"(dtype(id) == "integer")", "size(id) > 1"})
            QVERIFY2(errorOf([&] { hits(records, {.where = filter}); }) != "no error", filter);
        // A column that is text in one record and a number in another allows both.
        const IndexedRecordsPtr mixed = openRecords(
            m_scratch.write("mixed", framed({example({{"a", Integers{7}}}), example({{"a", Strings{"7"}}})})));
        COMPARE(hits(mixed, {.where = R"(a == "7")"}), Integers{1});
        COMPARE(hits(mixed, {.where = "a == 7"}), Integers{0});
    }

    void stringsAreComparedWithTheNamesOfIds()
    {
        const IndexedRecordsPtr records = openRecords(
            m_scratch.write("ids", framed({example({{"c", Integers{0, 1}}}), example({{"c", Integers{2}}})})));
        const NameFile names{"c", m_scratch.write("names.txt", "red\nfox\njumps\n")};
        COMPARE(hits(records, {.where = R"(c == "jumps")", .labels = {names}}), Integers{1});
        COMPARE(hits(records, {.where = "c == 1", .labels = {names}}), Integers{0});
        COMPARE(hits(records, {.where = R"(c ~ "red fox")", .vocabularies = {names}}), Integers{0});
        VERIFY_CONTAINS(errorOf([&] { hits(records, {.where = R"(c == "jump")", .labels = {names}}); }), "jumps");
    }

    /// Worked out anew for each item, these would take 10^11 steps.
    void aggregatesInsideAnyAreWorkedOutOnce()
    {
        Integers items(300'000);
        std::iota(items.begin(), items.end(), 0);
        const IndexedRecordsPtr records = openRecords(m_scratch.write("long", framed({example({{"x", items}})})));
        COMPARE(
            hits(records, {.where = "any(x > max(x)) or any(x > 2 * mean(x) + len(x)) or any(any(x < 0) and x > 0)"}),
            Integers());
    }

    void aCancelledFilterStopsWithinOneRecord()
    {
        const auto column = std::make_shared<Column>(ColumnKey{"x", DType::Int64});
        column->addCell(0, {valuesOf<std::int64_t>(DType::Int64, Integers(100'000)), Layout::list(100'000), nullptr});
        const Batch batch{.records = std::vector<RecordOrigin>(1), .columns = {column}};
        Progress cancelled;
        cancelled.cancel();
        for (const char* filter : {"x > 0", "any(x + 1 > 5)", "sum(x) > 0"})
            QVERIFY_THROWS_EXCEPTION(Cancelled, Filter(filter).select(batch, cancelled));
    }

    void tensorsAreSelectedThenChanged()
    {
        const auto outline = [this](const char* path, const View& selection) {
            Strings lines;
            const TensorSetPtr selected = selectTensors(openTensors(fixture(path)), selection, m_progress);
            for (const TensorInfo& tensor : selected->info().tensors)
                lines.push_back(tensor.name + shapeText(tensor.shape));
            return lines;
        };
        COMPARE(outline("dtypes", {.where = "inf > 0 or (len(shape) == 2 and max == 59)"}),
                (Strings{"bf16[3]", "grid[6, 10]"}));
        COMPARE(outline("tf1", {.patterns = {"d*"},
                                .slice = "None, ..., :2",
                                .weightsOnly = true,
                                .renames = {"/=.", "kernel$=weight"}}),
                Strings{"dense.weight[1, 6, 2]"});
        COMPARE(outline("tf1", {.exclusions = {"*_*"}, .transposes = {"*kernel=1,0"}}),
                (Strings{"dense/kernel[10, 6]", "dense/kernel/Adam[6, 10]"}));
        VERIFY_CONTAINS(errorOf([&] { outline("tf1", {.renames = {"_1$="}}); }), "clash");
        VERIFY_CONTAINS(errorOf([&] { outline("tf1", {.patterns = {"kernel"}}); }), "Did you mean \"dense/kernel\"");
        VERIFY_CONTAINS(errorOf([&] { outline("tf1", {.patterns = {"dense/kernel"}, .slice = "6"}); }),
                        "outside axis 0");
    }
};

TENSORSCOPE_TEST(FilterTest)

} // namespace tensorscope::test

#include "filter_test.moc"
