#include "model/analysis/logs/chart.h"
#include "model/formats/recognise.h"
#include "tests/support/registry.h"

#include <QSemaphore>

namespace tensorscope::test {

class RecordFormatsTest : public QObject {
    Q_OBJECT

    Progress m_progress;

    static Path onlyDataFile(const Path& snapshot)
    {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(snapshot)) {
            if (entry.path().extension() == ".snapshot")
                return entry.path();
        }
        return {};
    }

private Q_SLOTS:
    void everyCodecIsKnownByItsContent()
    {
        for (const std::string codec : {"plain", "gzip", "zlib", "snappy"}) {
            const IndexedRecordsPtr records = openRecords(fixture("table-" + codec));
            COMPARE(codecName(records->info().files[0].codec), codec == "plain" ? "none" : codec);
            const Strings lines = linesOf(*records);
            QCOMPARE(lines.size(), 100);
            COMPARE(lines[99], R"({"id": [99], "name": ["row 99"], "score": [24.75], "tags": [0, 1, 2]})");
        }
    }

    void absentEmptyAndUntypedAreToldApart()
    {
        const IndexedRecordsPtr records = openRecords(fixture("states"));
        COMPARE(linesOf(*records), (Strings{R"({"a": [1]})", R"({"a": []})", R"({"a": []})", "{}", R"({"a": [""]})",
                                            R"({"late": [0.5]})"}));
        QCOMPARE(readRecord(*records, 1, m_progress).find("a")->dtype(), DType::Int64);
        QCOMPARE(readRecord(*records, 2, m_progress).find("a")->dtype(), DType::Untyped);
    }

    void tensorRecordsKeepTheirShapes()
    {
        COMPARE(linesOf(*openRecords(fixture("tensors"))),
                (Strings{R"({"tensor": [[1, 2], [3, 4]]})", R"({"tensor": [1.5, 1.5, 1.5]})"}));
    }

    void snapshotsDecodeTheirComposites()
    {
        const IndexedRecordsPtr records = openRecords(fixture("snapshot-composites"));
        COMPARE(
            linesOf(*records).at(2),
            R"({"id": 2, "maybe": 4, "ragged": [[0], [1, 2]], "sparse": {"indices": [[2]], "values": [1.5], "dense_shape": [12]}})");
        VERIFY_CONTAINS(records->info().pythonLoader, R"(compression="SNAPPY")");
        COMPARE(linesOf(*openRecords(onlyDataFile(fixture("snapshot-composites")))), linesOf(*records));
    }

    void snapshotShardsTakeTurns()
    {
        const IndexedRecordsPtr records = openRecords(fixture("snapshot-shards"));
        const Strings lines = linesOf(*records);
        QCOMPARE(records->buildIndex(m_progress).intact, 12);
        for (std::int64_t i = 0; i < 12; ++i) {
            COMPARE(lines[i], fmt::format(R"({{"0": {}}})", i));
            QCOMPARE(readRecord(*records, i, m_progress).find("0")->values.as<std::int64_t>()[0], i);
        }
    }

    void aLostComponentShiftsNoLaterColumn()
    {
        Chance chance(7);
        for (int round = 0; round < 40; ++round) {
            const Scratch scratch;
            const Path data = onlyDataFile(scratch.copyFixture("snapshot-triples"));
            std::string bytes = contentOf(data);
            const std::size_t length = chance.pick({1, 20, 45, 70});
            bytes.replace(chance.below(bytes.size() / 2), length, length, '\xaa');
            scratch.write(data, bytes);
            const IndexedRecordsPtr records = openRecords(scratch / "snapshot-triples");
            const Strings lines = linesOf(*records);
            QVERIFY(lines.size() >= 9 && lines.size() < 12);
            for (const std::string& line : lines) {
                const Json element = Json::parse(line);
                COMPARE(element, (Json{{"0", element["0"]},
                                       {"1", element["0"].get<int>() + 100},
                                       {"2", element["0"].get<int>() + 200}}));
            }
            QVERIFY(!checkAllRecords(*records, m_progress).problems.empty());
        }
    }

    void aSnapshotThatHoldsLessThanItClaimsSaysSo()
    {
        const Scratch scratch;
        std::filesystem::remove(onlyDataFile(scratch.copyFixture("snapshot-shards")));
        VERIFY_CONTAINS(checkAllRecords(*openRecords(scratch / "snapshot-shards"), m_progress).problems.at(0).message,
                        "claims 12 elements, but 8 are there");
    }

    void aJournalIsSummarisedAndReadByName()
    {
        const Scratch scratch;
        const IndexedRecordsPtr records = openRecords(scratch.copyFixture("dispatcher"));
        COMPARE(records->info().metadata["jobs"][0]["processingModeDef"], (Json{{"shardingPolicy", "OFF"}}));
        COMPARE(records->info().metadata["data sets"][0]["cardinality"], "\"12\"");
        const Strings lines = linesOf(*records);
        VERIFY_CONTAINS(lines, "COMPRESSION_SNAPPY");
        flipBit(scratch / "dispatcher/tf_data_dispatcher_journal/journal_0", 14);
        QCOMPARE(linesOf(*openRecords(scratch / "dispatcher")).size(), lines.size() - 1);
    }

    void aRestartedRunIsDrawnInSegments()
    {
        const IndexedRecordsPtr events = openRecords(fixture("logs"));
        const std::vector<Curve> curves = chartOf(readLog(events, *events, m_progress), "loss", {}, m_progress).curves;
        QCOMPARE(curves.size(), 2);
        COMPARE(curves[0].name, "a");
        QCOMPARE(curves[0].segments.size(), 2);
        QCOMPARE(curves[0].segments[1].back().value, 6.0);
    }

    void anEventFileThatIsBeingWrittenIsNotDamaged()
    {
        const Scratch scratch;
        const std::string bytes = contentOf(fixture("logs/b/events.out.tfevents.1700000000.fixture"));
        const ScanReport cut =
            checkAllRecords(*openRecords(scratch.write("renamed", bytes.substr(0, bytes.size() - 9))), m_progress);
        QVERIFY(cut.problems.empty() && cut.intact == 3);
        flipBit(scratch / "renamed", bytes.size() / 2);
        QCOMPARE(checkAllRecords(*openRecords(scratch / "renamed"), m_progress).problems.size(), 1);
    }

    void usersOwnMessagesBecomeColumns()
    {
        const Scratch scratch;
        scratch.write("pkg/inner.proto", "syntax = 'proto3'; package p; enum Tone { LOW = 0; HIGH = 1; } message Inner "
                                         "{ repeated int32 n = 1; Tone tone = 2; }");
        const Path proto =
            scratch.write("pkg/OUTER.PROTO", "\xef\xbb\xbfsyntax = 'proto3';\r\npackage p; import 'pkg/inner.proto'; "
                                             "message Outer { string name = 3; Inner inner = 4; }");
        const std::string message = "\x1a\x01x\x22\x06\x0a\x02\x05\x06\x10\x01";
        for (const Path& path : {scratch.write("framed", framed({message})), scratch.write("bare", message)}) {
            const IndexedRecordsPtr records = openRecords(path, {"p.Outer", {proto}});
            COMPARE(linesOf(*records), Strings{R"({"name":"x","inner":{"n":[5,6],"tone":"HIGH"}})"});
            const Record record = readRecord(*records, 0, m_progress);
            QCOMPARE(record.find("inner/n")->values.size, 2);
            COMPARE(record.find("inner/tone")->values.strings()[0], "HIGH");
        }
        VERIFY_CONTAINS(errorOf([&] { openPath(scratch / "bare", {"Outer", {proto}}); }), "Did you mean \"p.Outer\"");
        VERIFY_CONTAINS(
            errorOf([&] { openPath(scratch / "bare", {"p.Outer", {scratch.write("bad.proto", "\nmessage {")}}); }),
            "line 2");
    }

    void tfdsMetadataNamesSplitsAndChecksShards()
    {
        const Scratch scratch;
        scratch.write(
            "dataset_info.json",
            R"({"splits": [{"name": "holdout", "shardLengths": ["2"]}, {"name": "train", "shardLengths": ["1"]}]})");
        scratch.write("features.json",
                      R"({"featuresDict": {"features": {"label": {"pythonClassName": "x.ClassLabel", "classLabel": {}},
            "grid": {"pythonClassName": "x.Tensor", "tensor": {"shape": {"dimensions": ["2", "-1"]}, "dtype": "int32"}}}}})");
        scratch.write("label.labels.txt", "cat\r\n\r\ndog");
        for (const std::string split : {"holdout", "train"})
            scratch.write("set-" + split + ".tfrecord-00000-of-00001", framed({example({{"label", Integers{1}}})}));
        VERIFY_CONTAINS(errorOf([&] { openPath(scratch.path()); }), "train, holdout");
        const IndexedRecordsPtr records = openRecords(scratch.path(), {}, "holdout");
        COMPARE(*labelsOf(records->info().hints, "label")->find(1), "dog");
        const std::vector<Decoding>& described = records->info().describedDecodings;
        QVERIFY(std::ranges::find(described, "grid", &Decoding::column) != described.end());
        VERIFY_CONTAINS(std::ranges::find(described, "grid", &Decoding::column)->text(), "[2,-1]");
        VERIFY_CONTAINS(checkAllRecords(*records, m_progress).problems.at(0).message,
                        "holds 1 record, but dataset_info.json says 2");
    }

    void shardsAreFoundAmongWhateverElseIsThere()
    {
        const Scratch scratch;
        const std::string folder = "odd [1] * é/";
        for (const int shard : {1, 2, 3})
            scratch.write(fmt::format("{}part-{:05}-of-00003.txt", folder, shard), framed({std::to_string(shard)}));
        for (const char* other : {"_SUCCESS", ".part-00001-of-00003.txt.crc", "._part-00001-of-00003.txt", ".DS_Store",
                                  "README.md", "notes"})
            scratch.write(folder + other, other[0] == '_' ? "" : "something else");
        std::filesystem::create_directory_symlink(scratch / folder, scratch / (folder + "loop"));
        for (const std::string name : {"", "part@3"}) {
            const ScanReport report = checkAllRecords(*openRecords(scratch / (folder + name)), m_progress);
            QVERIFY(report.intact == 3 && report.problems.empty());
        }
        std::filesystem::remove(scratch / (folder + "part-00002-of-00003.txt"));
        COMPARE(openRecords(scratch / folder)->info().problems.at(0).file.filename(), "part-00002-of-00003.txt");
    }

    void shardsOfTwoWritingsAreNotPooledInSilence()
    {
        const Scratch scratch;
        for (const char* name : {"s-00000-of-00001", "s-00000-of-00002", "s-00001-of-00002"})
            scratch.write(name, framed({"a"}));
        VERIFY_CONTAINS(openRecords(scratch / "s-*")->info().warnings, "earlier run");
    }

    void damageInAJournalOrALogCostsOneRecord()
    {
        for (const auto& [folder, name] : {std::pair("dispatcher/tf_data_dispatcher_journal/", "journal_0"),
                                           std::pair("logs/a/", "events.out.tfevents.1700000000.fixture")}) {
            const Scratch scratch;
            const Path copy = scratch.write(name, contentOf(fixture(std::string(folder) + name)));
            Progress progress;
            const std::uint64_t all = checkAllRecords(*openRecords(copy), progress).intact;
            flipBit(copy, 14);
            const ScanReport report = checkAllRecords(*openRecords(copy), progress);
            COMPARE(report.intact, all - 1);
            COMPARE(report.problems.size(), 1);
        }
    }

    void aScanThatFailsFreesTheResultsThatWereWaiting()
    {
        const Scratch scratch;
        const IndexedRecordsPtr records = openRecords(
            scratch.write("data", framed(Strings(4'000, example({{"text", Strings{std::string(999, 'x')}}})))));
        const auto result = std::make_shared<bool>(true);
        QSemaphore laterBatches;
        const auto work = [&](const Batch& batch) -> InOrder {
            if (batch.records.front().number == 0) {
                laterBatches.tryAcquire(2, 1'000);
                throw Error("The first batch fails.");
            }
            laterBatches.release();
            return [result] { return *result; };
        };
        COMPARE(errorOf([&] { records->scan({}, work, m_progress); }), "The first batch fails.");
        COMPARE(result.use_count(), 1);
    }

    void otherFilesGetTheirCauseAndRemedy()
    {
        using namespace std::string_literals;
        const Scratch scratch;
        const std::map<std::string, std::string> cases = {
            {"version https://git-lfs.github.com/spec/v1\noid sha256:0", "git lfs pull"},
            {"\n<!DOCTYPE html><html>", "Download it again"},
            {"PK\3\4" + std::string(26, 'x') + "a.txt", "zip archive"},
            {"PK\3\4" + std::string(26, 'x') + "model/data.pkl", "archive"},
            {"name" + std::string(253, '\0') + "ustar" + std::string(250, '\0') + framed({"inside"}), "tar archive"},
            {"\x89HDF\r\n\x1a\n", "HDF5"},
            {"PAR1....", "Parquet"},
            {"\x80\x02}q\0."s, "pickle"},
            {"plain words and nothing more", "is not a TFRecord file"},
        };
        for (const auto& [bytes, words] : cases)
            VERIFY_CONTAINS(errorOf([&] { openPath(scratch.write("data.tfrecord", bytes)); }), words);
        VERIFY_CONTAINS(errorOf([] { openPath("gs://bucket/data"); }), "gcloud storage cp");
        VERIFY_CONTAINS(errorOf([&] { openPath(scratch / "data.tfrecrod"); }), "Did you mean \"data.tfrecord\"");
    }
};

TENSORSCOPE_TEST(RecordFormatsTest)

} // namespace tensorscope::test

#include "record_formats_test.moc"
