#include "model/analysis/tensors/tensor_comparison.h"
#include "model/data/notation.h"
#include "model/export/export.h"
#include "model/export/view_export.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

class ExportTest : public QObject {
    Q_OBJECT

    using Table = std::vector<Strings>;

    Chance m_chance{11};
    Progress m_progress;

    std::string someText()
    {
        return m_chance.pick<std::string>(
            {"plain", "", "a,b", "say \"x\"", "two\nlines", "tab\there", "é", "\xff\xfe", std::string("end\0", 4)});
    }

    /// Returns the records as JSON, with every feature always there except "list".
    std::vector<Json> writeSomeRecords(const Scratch& scratch)
    {
        Strings payloads(2 + m_chance.below(m_chance.oneIn(4) ? 30'000 : 20));
        for (std::string& payload : payloads) {
            std::map<std::string, FeatureValues> features = {
                {"id", Integers{static_cast<std::int64_t>(m_chance.bits())}},
                {"text", Strings{someText()}},
                {"pair", Floats{static_cast<float>(m_chance.normal()), 1e-30F}}};
            if (&payload == &payloads.back() || !m_chance.oneIn(3))
                features["list"] =
                    Integers(&payload == &payloads.back() ? 4 : m_chance.below(4), m_chance.between(-9, 9));
            payload = example(features);
        }
        std::vector<Json> rows;
        for (const std::string& line : linesOf(*openRecords(scratch.write("in", framed(payloads)))))
            rows.push_back(Json::parse(line));
        return rows;
    }

    static Table parseTable(std::string_view text, char delimiter)
    {
        Table rows(1, Strings(1));
        bool isQuoted = false;
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] == '"' && !(isQuoted && text[i + 1] == '"'))
                isQuoted = !isQuoted;
            else if (isQuoted || (text[i] != delimiter && text[i] != '\n'))
                rows.back().back() += text[text[i] == '"' ? i++ : i];
            else
                (text[i] == '\n' ? rows.emplace_back() : rows.back()).emplace_back();
        }
        rows.pop_back();
        return rows;
    }

    ExportReport run(const Path& input, const ExportOptions& options, const View& view = {})
    {
        return exportView(openPath(input), view, options, m_progress);
    }

    TensorSetPtr someTensors()
    {
        std::vector<std::pair<std::string, Array>> arrays;
        for (const DTypeTraits& traits : knownDTypes()) {
            Shape shape(m_chance.below(4));
            std::ranges::generate(shape, [this] { return m_chance.pick({0, 1, 2, 3, 5, 60}); });
            Buffer items;
            items.append(traits.kind == Kind::Bool ? std::string(itemCount(shape), '\1')
                                                   : m_chance.bytes(itemCount(shape) * traits.width));
            if (isNumeric(traits.dtype))
                arrays.emplace_back(traits.name, Array::owning(traits.dtype, shape, std::move(items)));
        }
        return tensorsInMemory(arrays);
    }

private Q_SLOTS:
    void recordsSurviveTables()
    {
        for (int round = 0; round < 8; ++round) {
            const Scratch scratch;
            const std::vector<Json> rows = writeSomeRecords(scratch);
            run(scratch / "in", {scratch / "out", round % 2 == 0 ? ExportFormat::Csv : ExportFormat::Tsv});
            const Table table = parseTable(contentOf(scratch / "out"), round % 2 == 0 ? ',' : '\t');
            COMPARE(table.at(0), (Strings{"id", "list", "pair", "text"}));
            QCOMPARE(table.size(), rows.size() + 1);
            for (std::size_t i = 0; i < rows.size(); ++i) {
                const Strings& cells = table[i + 1];
                QVERIFY(Json::parse(cells[0]) == rows[i]["id"][0] && Json::parse(cells[2]) == rows[i]["pair"]);
                QVERIFY(rows[i].contains("list") ? Json::parse(cells[1]) == rows[i]["list"] : cells[1].empty());
                QVERIFY((rows[i]["text"][0].is_string() ? Json(cells[3]) : Json::parse(cells[3])) ==
                        rows[i]["text"][0]);
            }
        }
    }

    void recordsSurviveShardsAndJsonLines()
    {
        for (int round = 0; round < 8; ++round) {
            const Scratch scratch;
            writeSomeRecords(scratch);
            const Strings lines = linesOf(*openRecords(scratch / "in"));
            const auto shards = static_cast<std::uint32_t>(m_chance.between(1, 25));
            const View selection{.columns = round % 4 == 0 ? Strings{"id", "list", "pair", "text"} : Strings()};
            run(scratch / "in",
                {.output = scratch / "out.tfrecord",
                 .format = round % 2 == 0 ? ExportFormat::TfRecordGzip : ExportFormat::TfRecord,
                 .shards = shards},
                selection);
            QVERIFY(linesOf(*openRecords(scratch / fmt::format("out@{}", shards))) == lines);
            QCOMPARE(scratch.names().size(), shards + 1);
            run(scratch / "in", {scratch / "copy", ExportFormat::TfRecord});
            QVERIFY(contentOf(scratch / "copy") == contentOf(scratch / "in"));
            run(scratch / "in", {scratch / "lines", ExportFormat::JsonLines});
            QVERIFY(contentOf(scratch / "lines") == fmt::format("{}\n", fmt::join(lines, "\n")));
        }
        const Scratch scratch;
        run(fixture("clips"), {scratch / "clips", ExportFormat::TfRecord}, {.columns = {"audio", "frames", "label"}});
        QVERIFY(linesOf(*openRecords(scratch / "clips")) == linesOf(*openRecords(fixture("clips"))));
    }

    void recordsSurviveNumpyArchives()
    {
        for (int round = 0; round < 6; ++round) {
            const Scratch scratch;
            const std::vector<Json> rows = writeSomeRecords(scratch);
            run(scratch / "in", {scratch / "out.npz", ExportFormat::Npz});
            const TensorSetPtr arrays = openTensors(scratch / "out.npz");
            const auto array = [&](const char* name) { return Json::parse(valuesText(*arrays, name)); };
            const Json pairs = array("pair");
            const Json values = array("list/values");
            const Json splits = array("list/row_splits");
            const Json texts = array("text");
            const Json lengths = arrays->info().find("text/lengths") ? array("text/lengths") : Json();
            for (std::size_t i = 0; i < rows.size(); ++i) {
                QVERIFY(pairs[i] == rows[i]["pair"]);
                QVERIFY(Json(std::vector(values.begin() + splits[i].get<int>(),
                                         values.begin() + splits[i + 1].get<int>())) ==
                        rows[i].value("list", Json::array()));
                QVERIFY(texts[i] == rows[i]["text"] || (texts[i][0] == "end" && lengths[i][0] == 4));
            }
        }
    }

    void bytesSurviveAsFilesInsideTheirFolder()
    {
        const Scratch scratch;
        const Strings values = {m_chance.bytes(100), "words"};
        scratch.write("in", framed({example({{"../../escape", values}, {"n", Integers{4}}})}));
        run(scratch / "in", {scratch / "out", ExportFormat::Files});
        const Table index = parseTable(contentOf(scratch / "out/index.csv"), ',');
        COMPARE(index.at(0), (Strings{"record", "../../escape", "n", "../../escape (text)"}));
        COMPARE(Json::parse(index.at(1).at(3)).at(1), Json("words"));
        for (std::size_t i = 0; const std::string name : Json::parse(index.at(1).at(1)))
            QVERIFY(name.find('/') == std::string::npos && contentOf(scratch / "out" / name) == values[i++]);
        QCOMPARE(scratch.names().size(), 5);
        run(scratch / "in", {scratch / "out.npz", ExportFormat::Npz});
        COMPARE(openTensors(scratch / "out.npz")->tensor(0).name, "__/__/escape");
    }

    void tensorsSurviveEveryBinaryFormat()
    {
        for (int round = 0; round < 6; ++round) {
            const Scratch scratch;
            const TensorSetPtr tensors = someTensors();
            for (const ExportFormat format : {ExportFormat::Checkpoint, ExportFormat::Safetensors, ExportFormat::Npz}) {
                const Path path = scratch / std::string(traitsOf(format).name);
                const ExportReport report = exportTensors(tensors, {path, format}, m_progress);
                const TensorSetPtr back = openTensors(path);
                for (const TensorInfo& tensor : tensors->info().tensors) {
                    if (back->info().find(tensor.name))
                        QVERIFY2(valuesText(*back, tensor.name) == valuesText(*tensors, tensor.name),
                                 tensor.name.c_str());
                    else
                        VERIFY_CONTAINS(report.notes, tensor.name + "\\\" is left out");
                }
            }
        }
    }

    void oneTensorSurvivesTextAndNpy()
    {
        const Scratch scratch;
        Floats items(std::size_t{300} * 700);
        std::ranges::generate(items, [this] { return static_cast<float>(m_chance.normal()); });
        const TensorSetPtr tensors =
            oneTensor(DType::Float32, {300, 700}, valuesOf<float>(DType::Float32, items).bytes());
        for (const ExportFormat format : {ExportFormat::Csv, ExportFormat::JsonLines, ExportFormat::Npy})
            exportTensors(tensors, {scratch / ("t" + std::string(traitsOf(format).suffix)), format}, m_progress);
        const std::string expected = valuesText(*tensors, "t");
        QVERIFY(valuesText(*openTensors(scratch / "t.npy"), "t") == expected);
        QVERIFY(Json::parse(contentOf(scratch / "t.jsonl"))["values"] == Json::parse(expected));
        const Table table = parseTable(contentOf(scratch / "t.csv"), ',');
        for (std::size_t i = 0; i < items.size(); ++i)
            QCOMPARE(std::stof(table.at(i / 700).at(i % 700)), items[i]);
    }

    void conversionsReportOverflow()
    {
        const Scratch scratch;
        const Floats items = {1.00048828125F, 1e6F, INFINITY};
        const ExportOptions options{
            .output = scratch / "out", .format = ExportFormat::Safetensors, .floatType = DType::Float16};
        VERIFY_CONTAINS(exportTensors(oneTensor(DType::Float32, {3}, valuesOf<float>(DType::Float32, items).bytes()),
                                      options, m_progress)
                            .notes,
                        "1 value is too large for float16");
        COMPARE(valuesText(*openTensors(scratch / "out"), "t"), R"([1.0, "Infinity", "Infinity"])");
    }

    void aCheckpointWithoutItsOptimizerHasATrueGraph()
    {
        const Scratch scratch;
        run(fixture("tf2"), {scratch / "out", ExportFormat::Checkpoint}, {.weightsOnly = true});
        const TensorSetPtr tensors = openTensors(scratch / "out");
        QCOMPARE(tensors->info().tensors.size(), 2);
        const Array graph = tensors->read(0, {}, Progress());
        VERIFY_CONTAINS(graph.values.strings()[0].find("a..b.Sc/.ATTRIBUTES") != std::string::npos, true);
        QVERIFY(graph.values.strings()[0].find("OPTIMIZER_SLOT") == std::string::npos &&
                graph.values.strings()[0].find("beta1") == std::string::npos);
    }

    void aTableAllowsForWhatTheLastRecordBrings()
    {
        const Scratch scratch;
        Strings payloads(200'000, example({{"a", Integers{1}}}));
        for (const auto& [last, start] : {std::pair(example({{"b", Integers{2}}}), "a,b\n1,\n"),
                                          std::pair(example({{"a", Integers{2, 3}}}), "a\n[1]\n[")}) {
            payloads.back() = last;
            run(scratch.write("in", framed(payloads)),
                {.output = scratch / "out", .format = ExportFormat::Csv, .replaces = true});
            const std::string table = contentOf(scratch / "out");
            COMPARE(table.substr(0, 7), start);
            COMPARE(std::ranges::count(table, '\n'), 200'001);
        }
    }

    void aGraphThatNewNamesWouldBreakIsLeftOut()
    {
        const Scratch scratch;
        VERIFY_CONTAINS(run(fixture("tf2"), {scratch / "out", ExportFormat::Checkpoint}, {.readableNames = true}).notes,
                        "by name");
        QVERIFY(!openTensors(scratch / "out")->info().find("_CHECKPOINTABLE_OBJECT_GRAPH"));
    }

    void spreadsheetsRunNothing()
    {
        const Scratch scratch;
        scratch.write("in", framed({example({{"=name", Strings{"@SUM(1)"}}, {"n", Integers{-1}}})}));
        QCOMPARE(run(scratch / "in", {scratch / "safe", ExportFormat::Csv}).defusedCells, 2);
        COMPARE(contentOf(scratch / "safe"), "'=name,n\n'@SUM(1),-1\n");
        run(scratch / "in", {.output = scratch / "raw", .format = ExportFormat::Csv, .rawText = true});
        COMPARE(contentOf(scratch / "raw"), "=name,n\n@SUM(1),-1\n");
    }

    void damageOrCancellingLeavesEverythingAsItWas()
    {
        for (const ExportFormatTraits& traits : exportFormats()) {
            const Scratch scratch;
            const Path input = traits.takesRecords ? scratch.copyFixture("table-plain") : scratch.copyFixture("dtypes");
            const View selection{.columns = traits.format == ExportFormat::Npy ? Strings{"id"} : Strings()};
            const Path older = scratch.write(traits.format == ExportFormat::Files        ? "out/index.csv"
                                             : traits.format == ExportFormat::Checkpoint ? "out.index"
                                                                                         : "out",
                                             "older");
            const Strings before = scratch.names();
            ExportOptions options{.output = scratch / "out", .format = traits.format};
            VERIFY_CONTAINS(errorOf([&] { run(input, options, selection); }), "exists already");
            options.replaces = true;

            Progress cancelled;
            cancelled.cancel();
            QVERIFY_THROWS_EXCEPTION(Cancelled, exportView(openPath(input), {}, options, cancelled));
            flipBit(traits.takesRecords ? input : withSuffix(input, ".data-00000-of-00001"), 30);
            QVERIFY(!run(input, options, selection).isWritten);
            COMPARE(scratch.names(), before);
            COMPARE(contentOf(older), "older");

            options.skipsDamaged = true;
            const ExportReport report = run(input, options, selection);
            QVERIFY(report.isWritten && report.problems.size() == 1 && contentOf(older) != "older");
        }
    }

    void theShownCommandDoesTheSame()
    {
        const Scratch scratch;
        const Path input = scratch.write(
            "it's -$(here)",
            framed({example({{"a,b", Strings{"x y"}}, {"-n", Integers{1}}}), example({{"-n", Integers{2}}})}));
        const View view{.paths = {input}, .where = "`a,b` == \"x y\"", .columns = {"-n", "a,b"}};
        run(input, {scratch / "first", ExportFormat::JsonLines}, view);
        QCOMPARE(shell(exportCommand(view, {scratch / "second", ExportFormat::JsonLines}), scratch.path()).status, 0);
        COMPARE(contentOf(scratch / "second"), contentOf(scratch / "first"));
        COMPARE(contentOf(scratch / "first"), "{\"-n\": [1], \"a,b\": [\"x y\"]}\n");
    }
};

TENSORSCOPE_TEST(ExportTest)

} // namespace tensorscope::test

#include "export_test.moc"
