#include "tests/support/driver.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "views/plots/line_plot.h"

#include <QBuffer>

namespace tensorscope::test {

/// The window must never show one thing while it says that it shows another.
class SourcesWindowTest : public QObject {
    Q_OBJECT

    static void copySaves(std::initializer_list<int> numbers, const Path& folder)
    {
        std::filesystem::create_directories(folder);
        for (const int number : numbers) {
            for (const char* suffix : {".data-00000-of-00001", ".index"})
                std::filesystem::copy(sample(fmt::format("run/ckpt-{}{}", number, suffix)), folder);
        }
    }

    static std::string logOf(const std::string& tag, std::initializer_list<char> steps)
    {
        const auto nested = [](char key, const std::string& content) {
            return std::string{key, static_cast<char>(content.size())} + content;
        };
        Strings events;
        for (const char step : steps)
            events.push_back(std::string{0x10, step} +
                             nested(0x2a, nested(0x0a, nested(0x0a, tag) + '\x15' + std::string(bytesOf(0.5F)))));
        return framed(events);
    }

    static std::string pictureOf(QColor colour)
    {
        QImage image(40, 40, QImage::Format_RGB32);
        image.fill(colour);
        QBuffer bytes;
        image.save(&bytes, "PNG");
        return bytes.data().toStdString();
    }

    static QColor shownAt(Driver& user, double x, double y)
    {
        const QImage picture = user.get<QLabel>("Picture").pixmap().toImage();
        return picture.pixelColor(qRound(x * picture.width()), qRound(y * picture.height()));
    }

private Q_SLOTS:
    void aClickOnARunShowsThatRun()
    {
        const Scratch scratch;
        copySaves({1, 2}, scratch / "runs/a-healthy");
        copySaves({7, 8}, scratch / "runs/b-diverged");
        Driver user(scratch / "runs");
        VERIFY_CONTAINS(user.text("Verdict"), "No NaN");
        user.clickRow("Sources", "b-diverged");
        VERIFY_CONTAINS(user.text("Verdict"), "first appears at step 800");
    }

    void aSourceThatDoesNotOpenLeavesNoOtherOnScreen()
    {
        const Scratch scratch;
        copySaves({1, 2, 3}, scratch / "run");
        scratch.write("run/ckpt-2.index", "ruined");
        Driver user(scratch / "run");
        VERIFY_CONTAINS(user.text("Saves"), "ckpt-2|unknown");
        VERIFY_CONTAINS(user.text("Saves"), "ckpt-3|300");
        user.clickRow("Sources", "ckpt-2");
        QVERIFY(!user.find("Views"));
        VERIFY_CONTAINS(user.text("Notice"), "ckpt-2.index");
        user.clickRow("Sources", "ckpt-1");
        QVERIFY(user.find("Views") && !user.find("Notice"));
    }

    void aFailedDecodeAsLeavesThePageAsItWas()
    {
        Driver user(sample("run"));
        user.clickRow("Sources", "events");
        user.trigger({"Data", "Decode As"});
        user.get<QComboBox>("Message type").setEditText("no.Such");
        user.press("OK");
        VERIFY_CONTAINS(user.text("Notice"), "no.Such");
        user.showTab("Table");
        QVERIFY(user.rowCount("Records") > 0 && !user.copyCommand().contains("no.Such"));
        user.clickRow("Sources", "ckpt-2");
        VERIFY_CONTAINS(user.text("Tensors"), "conv1/kernel");
    }

    void followsSavesThatRotate()
    {
        const Scratch scratch;
        copySaves({1, 2, 3}, scratch / "run");
        copySaves({4}, scratch / "next");
        Driver user(scratch / "run");
        user.trigger({"File", "Follow Changes"});
        for (const std::string suffix : {".data-00000-of-00001", ".index"}) {
            std::filesystem::remove(scratch / ("run/ckpt-1" + suffix));
            std::filesystem::rename(scratch / ("next/ckpt-4" + suffix), scratch / ("run/ckpt-4" + suffix));
        }
        QTRY_COMPARE_WITH_TIMEOUT(user.window().windowTitle(), "ckpt-4", 10'000);
    }

    void bothSidesOfAComparisonAreDecodedAlike()
    {
        const Scratch scratch;
        for (const char* name : {"data/train.tfrecord", "data/test.tfrecord"})
            scratch.write(name, framed({"\x1a\x05plain"}));
        Driver user(scratch / "data");
        user.trigger({"Data", "Decode As"});
        user.press("Use My Own .proto or Descriptor Set…");
        user.pickFile(scratch.write("own.proto", "syntax = 'proto3'; message Own { string word = 3; }"));
        user.press("OK");
        user.trigger({"Data", "Compare With", "test"});
        QVERIFY2(user.text("Changes").startsWith("word|same") && user.rowCount("Changes") == 1,
                 qPrintable(user.text("Changes")));
    }

    void savesOfOneNameAreToldApart()
    {
        const Scratch scratch;
        for (const char* run : {"first", "second", "third"})
            copySaves({1}, scratch / run / "checkpoints");
        Driver user;
        for (const char* run : {"first", "second", "third"})
            user.open(scratch / run / "checkpoints/ckpt-1");
        user.trigger({"Data", "Compare With", "second/checkpoints/ckpt-1"});
        VERIFY_CONTAINS(user.text("Compared sources"), "A: third/checkpoints/ckpt-1    B: second/checkpoints/ckpt-1");
    }

    void stepsFindsTheLogBesideTheSavesAndSaysWhatItCounts()
    {
        const Scratch scratch;
        copySaves({1, 2}, scratch / "run/checkpoints");
        scratch.write("run/logs/train/events.out.tfevents.1.host",
                      logOf("epoch_loss", {0, 1}) + logOf("rate", {0, 1}) + logOf("slow", {50, 120}));
        for (const char* opened : {"run", "run/checkpoints"}) {
            Driver user(scratch / opened);
            VERIFY_CONTAINS(user.text("Curves"), "series,epoch,value");
            user.choose("Logged number", "rate");
            VERIFY_CONTAINS(user.text("Curves"), "not the saves");
            QCOMPARE(user.get<LinePlot>("Curves").itemCount(), 0);
            user.choose("Logged number", "slow");
            VERIFY_CONTAINS(user.text("Curves"), "series,step,value");
            QCOMPARE(user.get<LinePlot>("Curves").itemCount(), 2);
        }
        // Another run's folder is no such thing.
        copySaves({1, 2}, scratch / "run/other-run");
        Driver user(scratch / "run/other-run");
        QVERIFY(!user.find("Curves"));
    }

    void masksAreNotPaintedOverAMask()
    {
        const Scratch scratch;
        const Floats low = {4};
        const Floats high = {20};
        Driver user(
            scratch.write("data", framed({example({{"image/encoded", Strings{pictureOf(Qt::black)}},
                                                   {"image/segmentation/class/encoded", Strings{pictureOf(Qt::black)}},
                                                   {"image/object/mask", Strings{pictureOf(Qt::white)}},
                                                   {"image/object/bbox/xmin", low},
                                                   {"image/object/bbox/ymin", low},
                                                   {"image/object/bbox/xmax", high},
                                                   {"image/object/bbox/ymax", high}})})),
            {.name = "image/encoded"});
        QVERIFY(shownAt(user, 0.8, 0.8) != QColor(Qt::black));
        user.clickRow("Record", "segmentation");
        QCOMPARE(shownAt(user, 0.8, 0.8), QColor(Qt::black));
        QVERIFY(shownAt(user, 0.5, 0.3) != QColor(Qt::black)); // The box, which is in pixels.
    }

    void theFirstRightClickOffersTheValue()
    {
        Driver user(fixture("table-plain"));
        user.rightClick("Records", "row 7", 2, {"Only Records with row 7"});
        COMPARE(user.text("Filter hits"), "1 of 100");
    }

    void browseAgreesToReplaceOneFileOnly()
    {
        const Scratch scratch;
        scratch.write("out.jsonl", "precious");
        Driver user(fixture("table-plain"));
        user.trigger({"File", "Export"});
        user.press("Browse…");
        user.pickFile(scratch / "out.csv");
        VERIFY_CONTAINS(user.text("Command"), "--force");
        user.choose("Format", "JSON Lines");
        user.press("Export");
        VERIFY_CONTAINS(user.text("Preview"), "Replace existing files");
        COMPARE(contentOf(scratch / "out.jsonl"), "precious");
    }

    void browseDoesNotAgreeToRemoveEarlierShards()
    {
        const Scratch scratch;
        const Path shard = scratch.write("out-00000-of-00001.tfrecord", "precious");
        Driver user(fixture("table-plain"));
        user.trigger({"File", "Export"});
        user.press("Browse…");
        user.pickFile(scratch / "out.tfrecord");
        user.press("Export");
        VERIFY_CONTAINS(user.text("Preview"), "earlier export");
        COMPARE(contentOf(shard), "precious");
    }

    void followingOutlastsAHalfWrittenSave()
    {
        const Scratch scratch;
        copySaves({1, 2}, scratch / "run");
        Driver user(scratch / "run");
        user.trigger({"File", "Follow Changes"});
        scratch.write("run/ckpt-3.data-00000-of-00001", contentOf(sample("run/ckpt-3.data-00000-of-00001")));
        scratch.write("run/ckpt-3.index", "half");
        QTRY_VERIFY_WITH_TIMEOUT(!user.find("Views"), 10'000);
        scratch.write("run/ckpt-3.index", contentOf(sample("run/ckpt-3.index")));
        QTRY_VERIFY_WITH_TIMEOUT(user.find("Views"), 10'000);
        COMPARE(user.window().windowTitle(), "ckpt-3");
    }

    void aSaveThatCameBeforeItsRunWasFirstShownIsTold()
    {
        const Scratch scratch;
        copySaves({1, 2}, scratch / "runs/first");
        copySaves({1, 2}, scratch / "runs/second");
        Driver user(scratch / "runs");
        copySaves({3}, scratch / "runs/second");
        user.clickRow("Sources", "second");
        QTRY_VERIFY(user.find("Notice") && user.text("Notice").contains("ckpt-3"));
    }

    void aNameThatIsNotUtf8OpensAndIsRecalled()
    {
        const Scratch scratch;
        const Path path = scratch.write("caf\xe9", contentOf(fixture("table-plain")));
        QCOMPARE(shell("tensorscope caf* --screenshot shot.png", scratch.path()).status, 0);
        Driver(path).window().close();
        Driver user;
        user.trigger({"File", "Open Recent", "caf"});
        QCOMPARE(user.rowCount("Records"), 100);
        QCOMPARE(shell("bash " + scratch.write("command", user.copyCommand().toStdString()).string() + " | wc -l",
                       scratch.path())
                     .output,
                 "100\n");
    }
};

TENSORSCOPE_TEST(SourcesWindowTest)

} // namespace tensorscope::test

#include "sources_window_test.moc"
