#include "model/analysis/checks/tensor_checks.h"
#include "model/analysis/content/picture_trial.h"
#include "model/analysis/content/token_text.h"
#include "model/analysis/records/record_comparison.h"
#include "model/analysis/runs/run_history.h"
#include "model/export/parser_code.h"
#include "model/formats/content/content_kind.h"
#include "model/formats/id_names/id_names.h"
#include "model/formats/recognise.h"
#include "model/query/record_selection.h"
#include "model/query/record_sort.h"
#include "tests/support/registry.h"

#include <QBuffer>
#include <QImage>

namespace tensorscope::test {

class ChecksTest : public QObject {
    Q_OBJECT

    using Features = std::map<std::string, FeatureValues>;

    Progress m_progress;
    Scratch m_scratch;
    int m_files = 0;

    static std::string encoded(const char* format, QSize size = {40, 30})
    {
        QImage image(size, QImage::Format_RGB32);
        for (int i = 0; i < size.width() * size.height(); ++i)
            image.setPixel(i % size.width(), i / size.width(), i * 2654435761U);
        QBuffer bytes;
        image.save(&bytes, format);
        return bytes.data().toStdString();
    }

    IndexedRecordsPtr dataSet(int count, const std::function<void(int, Features&)>& fill)
    {
        Strings payloads;
        for (int i = 0; i < count; ++i) {
            Features features;
            fill(i, features);
            payloads.push_back(example(features));
        }
        return openRecords(m_scratch.write(std::to_string(m_files++), framed(payloads)));
    }

    /// Also checks that each finding's filter selects exactly its records.
    Strings findingsOf(const IndexedRecordsPtr& records, View view)
    {
        Strings lines;
        for (const Finding& finding :
             checkSelection(applyReading(records, view, m_progress), view, m_progress).findings) {
            view.where = finding.where;
            const std::vector<RecordNumber> hits = numbersOf(*selectRecords(records, view, m_progress));
            lines.push_back(fmt::format("{} {} {}{}", finding.id, finding.column, hits,
                                        hits == finding.records.first(1000) ? "" : " (the filter differs)"));
        }
        std::ranges::sort(lines);
        return lines;
    }

    static TensorSetPtr floatTensors(const std::map<std::string, std::pair<Integers, Floats>>& tensors)
    {
        std::vector<std::pair<std::string, Array>> arrays;
        for (const auto& [name, tensor] : tensors)
            arrays.emplace_back(name, Array{valuesOf<float>(DType::Float32, tensor.second),
                                            {.shape = Shape(tensor.first.begin(), tensor.first.end())},
                                            nullptr}
                                          .detached());
        return tensorsInMemory(arrays);
    }

private Q_SLOTS:
    void cleanDataGivesNoFindings()
    {
        for (const Path& path : {fixture("table-plain"), fixture("clips"), fixture("snapshot-composites"),
                                 sample("shapes/validation-00000-of-00001.tfrecord")})
            COMPARE(findingsOf(openRecords(path), {}), Strings());
    }

    void eachFlawOfValuesIsFound()
    {
        const IndexedRecordsPtr records = dataSet(100, [](int i, Features& features) {
            features = {{"id", Integers{i == 9 ? 8 : i}},
                        {"odd name", Floats{i == 1   ? NAN
                                            : i == 2 ? INFINITY
                                                     : 0,
                                            1}},
                        {"same", Strings{"constant"}},
                        {"label", Integers{i == 6   ? 2
                                           : i == 7 ? -1
                                                    : 1}}};
            if (i == 3)
                features["same"] = Integers{1};
            if (i == 4)
                features.erase("same");
            if (i == 5)
                features["odd name"] = Floats{1};
        });
        const NameFile labels{"label", m_scratch.write("labels.txt", "a\nb\n")};
        COMPARE(findingsOf(records, {.labels = {labels}}),
                (Strings{"duplicate  [9]", "inf odd name [2]", "label-unknown label [6]", "length odd name [5]",
                         "missing same [4]", "mixed-types same [3]", "nan odd name [1]"}));
        COMPARE(findingsOf(openRecords(fixture("encoded")), {}), Strings{"nan tensor [2]"});
    }

    void eachFlawOfPicturesAndBoxesIsFound()
    {
        const std::array formats = {"JPEG", "PNG", "BMP", "PNG"};
        const IndexedRecordsPtr records = dataSet(20, [&](int i, Features& features) {
            const std::string picture = encoded(formats.at(i % 4));
            features = {{"id", Integers{i}},
                        {"image", Strings{i < 4    ? picture.substr(0, picture.size() - 20)
                                          : i == 4 ? "no picture"
                                                   : picture}},
                        {"height", Integers{i == 5 ? 31 : 30}},
                        {"width", Integers{40}},
                        {"objects/bbox", Floats{i == 6   ? 0.9F
                                                : i == 7 ? 0.5F
                                                         : 0.1F,
                                                i == 8 ? -0.2F : 0, 0.5F, i == 9 ? NAN : 1}},
                        {"objects/label", Integers(i == 10 ? 2 : 1)}};
        });
        COMPARE(findingsOf(records, {}),
                (Strings{"box-empty objects/bbox [7]", "box-inverted objects/bbox [6]", "box-nan objects/bbox [9]",
                         "box-outside objects/bbox [8]", "image-size image [5]", "image-truncated image [0, 1, 2, 3]",
                         "image-undecodable image [4]", "lists-uneven objects/bbox [10]", "nan objects/bbox [9]"}));
    }

    void picturesThatTensorFlowCannotDecodeAreNamed()
    {
        for (const char* format : {"WEBP", "TIFF"}) {
            const std::string odd = encoded(format);
            const auto withOdd = [&](int count) {
                return dataSet(20, [&](int i, Features& features) {
                    features = {{"id", Integers{i}}, {"image", Strings{i < count ? odd : encoded("PNG")}}};
                });
            };
            COMPARE(findingsOf(withOdd(1), {}), Strings{"image-format image [0]"});
            QVERIFY(hasErrors(checkRecords(withOdd(1), {}, m_progress).findings));
            // A whole column of them is meant for another decoder.
            QVERIFY(!hasErrors(checkRecords(withOdd(20), {}, m_progress).findings));
        }
        const std::string webp = encoded("WEBP");
        QVERIFY(tryPicture(webp.substr(0, webp.size() - 20)).outcome == PictureTrial::Outcome::CutShort);
    }

    void verdictsOnAParserConfigurationAreTensorFlows()
    {
        const IndexedRecordsPtr records = openRecords(fixture("parser-records"));
        for (const char* name : {"parser.pbtxt", "parser.pb"}) {
            const CheckRequest request{
                .schema = std::make_shared<ParserSchema>(ParserSchema::read(fixture(name), m_progress))};
            RowSet rejected;
            for (const Finding& finding : checkRecords(records, request, m_progress).findings)
                rejected.add(finding.id.starts_with("schema") ? finding.records : RowSet());
            COMPARE(Json(rejected.first(100)), Json::parse(contentOf(fixture("parser-rejected.json"))));
            QVERIFY(!asText(findingsOf(records, {.schema = fixture(name)})).contains("differs"));
        }
    }

    void anInferredConfigurationAcceptsItsData()
    {
        const IndexedRecordsPtr records = openRecords(fixture("table-gzip"));
        for (const SchemaForm form : {SchemaForm::Text, SchemaForm::Binary}) {
            const auto schema = std::make_shared<ParserSchema>(ParserSchema::read(
                m_scratch.write("inferred", writeSchema(*records, {}, form, m_progress).content), m_progress));
            QVERIFY(schema->features.at("id").fixedShape && !schema->features.at("tags").fixedShape);
            COMPARE(findingsOf(records, {.schema = m_scratch / "inferred"}), Strings());
        }
    }

    void contentIsKnownByItsBytes()
    {
        const std::map<std::string, std::string> cases = {{"BMW makes cars, mostly", "text"},
                                                          {R"({"a": 1})", "JSON"},
                                                          {encoded("TIFF"), "TIFF"},
                                                          {"\xff\xfe\xfd", "bytes"},
                                                          {example({{"a", Integers{1}}}), "Example"}};
        for (const auto& [bytes, name] : cases)
            COMPARE(tensorscope::contentOf(bytes).name, name);
    }

    void anEnormousPictureIsRefusedUnread()
    {
        std::string jpeg = encoded("JPEG");
        jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xf0\x01\xf0\x01");
        VERIFY_CONTAINS(faultOf(tryPicture(jpeg), jpeg), "limit of 256 megapixels");
    }

    void tokensReadAsText()
    {
        const Integers ids = {0, 1, 2, 9};
        const std::map<std::string, std::string> files = {
            {"vocab.txt", "un\r\n##believ\r\nit"},
            {"vocab.json", R"({"un": 0, "believ": 1, "Ġit": 2})"},
            {"tokenizer.json",
             R"({"model": {"vocab": [["▁un", 0], ["believ", 0]]}, "added_tokens": [{"id": 2, "content": "▁it"}]})"}};
        for (const auto& [name, text] : files)
            COMPARE(tokenText(valuesOf<std::int64_t>(DType::Int64, ids),
                              *readIdNames(m_scratch.write(name, text), IdNames::Use::Vocabulary, m_progress)),
                    "unbeliev it <id 9?>");
    }

    void dataSetsCompareByColumnAndByRecord()
    {
        const IndexedRecordsPtr a = dataSet(100, [](int i, Features& f) {
            f = {{"same", Integers{i}}, {"moved", Integers{i}}, {"gone", Integers{1}}, {"retyped", Integers{1}}};
        });
        const IndexedRecordsPtr b = dataSet(100, [](int i, Features& f) {
            f = {{"same", Integers{99 - i}}, {"moved", Integers{i + 30}}, {"retyped", Floats{1}}};
        });
        Strings lines;
        for (const ColumnChange& change : compareRecords(*a, *b, {}, m_progress).columns)
            lines.push_back(fmt::format("{} {} {:.2f}", change.name, changeName(change.status), change.distance));
        COMPARE(lines, (Strings{"gone only_a 1.00", "retyped dtype 1.00", "moved changed 0.30", "same same 0.00"}));
        QCOMPARE(compareRecords(*a, *b, ColumnChoice::only({"moved"}), m_progress).sharedRecords, 70);
    }

    void tensorsCompareBitForBit()
    {
        const TensorSetPtr a = floatTensors({{"nan", {{2}, {NAN, 1}}},
                                             {"zero", {{}, {0}}},
                                             {"far", {{2}, {3, 4}}},
                                             {"near", {{2}, {3, 4}}},
                                             {"shape", {{1}, {1}}},
                                             {"old/kernel", {{2, 3}, {1, 2, 3, 4, 5, 6}}}});
        const TensorSetPtr b = floatTensors({{"nan", {{2}, {NAN, 1}}},
                                             {"zero", {{}, {-0.0F}}},
                                             {"far", {{2}, {-4, 3}}},
                                             {"near", {{2}, {3, 5}}},
                                             {"shape", {{}, {1}}},
                                             {"new.weight", {{3, 2}, {1, 4, 2, 5, 3, 6}}}});
        Strings lines;
        for (const TensorChange& change : compareTensors(*a, *b, m_progress).tensors) {
            const Distance distance = change.distance.value_or(Distance());
            lines.push_back(fmt::format("{} {} {:.1f} {:.2f} {:.2f} {}", change.name, changeName(change.status),
                                        distance.largest, distance.relative, distance.cosine, change.note(*a, *b)));
        }
        COMPARE(lines, (Strings{"far changed 7.0 1.41 0.00 ", "near changed 1.0 0.20 0.99 ",
                                "old/kernel only_a 0.0 0.00 1.00 may be new.weight, transposed",
                                "shape shape 0.0 0.00 1.00 [1] → []", "zero changed 0.0 0.00 1.00 ",
                                "new.weight only_b 0.0 0.00 1.00 ", "nan same 0.0 0.00 1.00 "}));
        const auto large = [](std::int64_t value) { return oneTensor(DType::Int64, {}, bytesOf(value)); };
        QVERIFY(compareTensors(*large(INT64_MAX), *large(INT64_MAX - 1), m_progress)
                    .tensors[0]
                    .distance.value_or(Distance())
                    .largest == 1);
    }

    void badTensorsAreFoundWithTheirFirstIndex()
    {
        const TensorSetPtr tensors = floatTensors({{"a", {{2, 2}, {1, INFINITY, NAN, NAN}}},
                                                   {"bias", {{2}, {0, 0}}},
                                                   {"dead", {{2, 2}, {0, 0, 0, 0}}},
                                                   {"huge", {{2}, {1, 1e20F}}}});
        Strings lines;
        for (const Finding& finding :
             checkTensors(*tensors, summariseTensors(*tensors, {}, m_progress), m_progress).findings)
            lines.push_back(fmt::format("{} {} {} {}", finding.id, finding.tensor, finding.count,
                                        finding.firstIndex.value_or(Integers())));
        COMPARE(lines, (Strings{"nan a 2 [1, 0]", "inf a 1 [0, 1]", "all-zero dead 4 []", "extreme huge 1 []"}));
    }

    void aRunTakesItsStepsFromAStoredCounter()
    {
        const Run run = Run::open(chooseOne(recognise({sample("run").string()}, m_progress), {}), m_progress);
        QVERIFY(run.hasSteps);
        QCOMPARE(run.saves.at(2).step, 300);
        QCOMPARE(checkRun(run, {}, m_progress).firstWorse, run.saves.size() - 2);
        COMPARE(Run::open(recognise({fixture("tf2").string()}, m_progress), m_progress).axisName(), "save number");
    }
};

TENSORSCOPE_TEST(ChecksTest)

} // namespace tensorscope::test

#include "checks_test.moc"
