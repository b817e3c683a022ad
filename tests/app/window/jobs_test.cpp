#include "tests/support/driver.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

/// What people open the window for, each from the first file to the answer.
class JobsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsBadDetectionRecordsAndExportsTheRest()
    {
        const Scratch scratch;
        Driver user(sample("shapes"));
        VERIFY_CONTAINS(user.text("Status"), "240 records in 4 files");
        user.showTab("Gallery");
        QVERIFY(user.rowCount("Gallery") > 1);
        user.showTab("Problems");
        user.clickRow("Problems", "inverted");
        VERIFY_CONTAINS(user.text("Filter hits"), "2 of 240");
        user.showTab("Problems");
        user.press("Export the Rest…");
        user.choose("Format", "TFRecord");
        user.enter("Output", asText(scratch / "good.tfrecord"), false);
        user.press("Export");
        COMPARE(shell("tscope count good.tfrecord", scratch.path()).output, "234\n");
    }

    void findsWhereARunBlewUp()
    {
        Driver user(sample("run"));
        VERIFY_CONTAINS(user.text("Verdict"), "NaN");
        COMPARE(user.rowCount("Saves"), 9);
        VERIFY_CONTAINS(user.text("Curves"), "run,800,NaN");
        user.clickRow("Saves", "ckpt-7");
        user.press("Compare with Previous");
        VERIFY_CONTAINS(user.text("Changes"), "kernel");
        user.open(sample("run/ckpt-8"), {.view = "problems"});
        user.clickRow("Problems", "kernel");
        VERIFY_CONTAINS(user.text("Read-out").toLower(), "nan");
    }

    void readsATokenisedCorpus()
    {
        const Scratch scratch;
        std::filesystem::create_directory(scratch / "corpus");
        const std::string greeting = example({{"tokens", Integers{0, 1}}});
        scratch.write("corpus/train-00000-of-00002",
                      compressed(framed({greeting, example({{"tokens", Integers{1, 9, 2}}})}), Codec::Gzip));
        scratch.write("corpus/train-00001-of-00002", compressed(framed({greeting}), Codec::Gzip));
        Driver user(scratch / "corpus", {.name = "tokens"});
        VERIFY_CONTAINS(user.text("Status"), "3 records in 2 files");
        user.trigger({"Data", "tokens", "Load Vocabulary"});
        user.pickFile(scratch.write("vocab.txt", "hello\nworld\nagain\n"));
        VERIFY_CONTAINS(user.text("Records"), "hello world");
        user.showTab("Problems");
        VERIFY_CONTAINS(user.text("Problems"), "vocabulary");
        VERIFY_CONTAINS(user.text("Problems"), "record 2 repeats 0");
        user.showTab("Table");
        user.enter("Go to record", "2");
        VERIFY_CONTAINS(user.text("Record title"), "Record 2");
    }

    void savesAudioClipsOfOneLabel()
    {
        const Scratch scratch;
        Driver user(fixture("clips"));
        user.clickRow("Record", "audio");
        QVERIFY(user.find("Waveform"));
        user.clickRow("Record", "frames");
        VERIFY_CONTAINS(user.text("Value caption"), "80 values");
        QVERIFY(user.find("Value plot"));
        user.enter("Filter", "label == 1");
        COMPARE(user.rowCount("Records"), 3);
        user.trigger({"File", "Export"});
        user.choose("Format", "file");
        user.enter("Output", asText(scratch / "clips"), false);
        user.press("Export");
        COMPARE(shell("find clips -name '*.wav' | wc -l", scratch.path()).output, "3\n");
    }

    void takesWeightsToPyTorch()
    {
        const Scratch scratch;
        Driver user(sample("run/ckpt-7"));
        user.trigger({"File", "Export"});
        for (const char* change : {"No optimizer state", "Readable names", "PyTorch's kernel layouts"})
            user.press(change);
        VERIFY_CONTAINS(user.text("Preview"), "[16, 3, 3, 3]");
        user.enter("Output", asText(scratch / "weights.safetensors"));
        user.trigger({"Data", "Compare With", "Other Files"});
        user.pickFile(scratch / "weights.safetensors");
        VERIFY_CONTAINS(user.text("Comparison verdict"), "10 of 10 tensors are the same");
        user.open(scratch / "weights.safetensors");
        VERIFY_CONTAINS(user.text("Tensors"), "[96, 32]");
        QVERIFY(!user.text("Tensors").contains("optimizer"));
    }

    void explainsDamageAndWritesACleanCopy()
    {
        const Scratch scratch;
        std::filesystem::create_directory(scratch / "data");
        const std::string shard = contentOf(fixture("table-plain"));
        scratch.write("data/part-00000-of-00003", shard);
        flipBit(scratch.write("data/part-00002-of-00003", shard), 20);
        Driver user(scratch / "data", {.view = "problems"});
        VERIFY_CONTAINS(user.text("Problems"), "part-00001-of-00003");
        VERIFY_CONTAINS(user.text("Problems"), "part-00002-of-00003");
        user.press("Write a Clean Copy…");
        user.enter("Output", asText(scratch / "clean.tfrecord"), false);
        user.press("Export");
        VERIFY_CONTAINS(user.text("Preview"), "Left out");
        COMPARE(shell("tscope count clean.tfrecord", scratch.path()).output, "199\n");
    }

    void explainsUnknownData()
    {
        Driver user(fixture("table-zlib"), {.view = "overview"});
        VERIFY_CONTAINS(user.text("Status"), "zlib");
        VERIFY_CONTAINS(user.text("Overview"), "score");
        COMPARE(user.rowCount("Overview"), 4);
        user.trigger({"Data", "Pars"});
        VERIFY_CONTAINS(user.text("Code"), "FixedLenFeature");
    }
};

TENSORSCOPE_TEST(JobsTest)

} // namespace tensorscope::test

#include "jobs_test.moc"
