#include "tests/support/driver.h"
#include "tests/support/registry.h"
#include "views/common/table_view.h"
#include "views/plots/histogram_plot.h"

#include <clocale>

namespace tensorscope::test {

class WindowTest : public QObject {
    Q_OBJECT

    static void scrollAtRandom(const QWidget& window, Chance& chance)
    {
        for (QScrollBar* bar : window.findChildren<QScrollBar*>()) {
            if (bar->isVisible())
                bar->setValue(static_cast<int>(chance.between(0, bar->maximum())));
        }
    }

private Q_SLOTS:
    void showsEveryKindInEveryTab_data()
    {
        QTest::addColumn<QString>("view");
        QTest::addColumn<QString>("expected");
        for (const char* name : {"table-plain", "table-gzip", "table-snappy"})
            QTest::newRow(name) << "Records" << "row 99";
        QTest::newRow("states") << "Records" << "0.5";
        QTest::newRow("tensors") << "Records" << "1.5";
        QTest::newRow("clips") << "Records" << "WAV";
        QTest::newRow("snapshot-shards") << "Status" << "3 files";
        QTest::newRow("dispatcher") << "Sources" << "create_job";
        QTest::newRow("logs") << "Sources" << "\nloss|";
        QTest::newRow("dtypes") << "Tensors" << "bfloat16";
        for (const char* name : {"sliced", "version1", "tf2", "grid.safetensors", "compressed.npz"})
            QTest::newRow(name) << "Tensors" << "float32";
    }

    void showsEveryKindInEveryTab()
    {
        QFETCH(QString, view);
        QFETCH(QString, expected);
        Driver user(fixture(QTest::currentDataTag()));
        VERIFY_CONTAINS(user.text(view), expected);
        for (int tab = 0; tab < user.get<QTabWidget>("Views").count(); ++tab)
            user.trigger({"View", "Next Tab"});
        QVERIFY(!user.find("Notice"));
    }

    void filtersAndPointsAtMistakes()
    {
        Driver user(fixture("table-plain"));
        user.enter("Filter", "id >= 90 and len(tags) == 3");
        COMPARE(user.rowCount("Records"), 3);
        VERIFY_CONTAINS(user.text("Records"), "row 95");
        user.enter("Filter", "id >= 90 and scoer > 1");
        VERIFY_CONTAINS(user.text("Filter mistake"), "At character 14");
        COMPARE(user.rowCount("Records"), 3);
        user.enter("Filter", "not finding(\"box-invertd\")");
        VERIFY_CONTAINS(user.text("Filter mistake"), "box-inverted");
        user.trigger({"Go", "Back"});
        COMPARE(user.rowCount("Records"), 100);
    }

    void sortsByAColumn()
    {
        Driver user(fixture("table-gzip"), {.name = "score"});
        user.trigger({"Data", "score", "Sort", "Greatest First"});
        VERIFY_CONTAINS(user.text("Records").section('\n', 0, 0), "row 99");
    }

    void filtersOnTheBarThatIsClicked()
    {
        Driver user(fixture("table-plain"), {.name = "tags"});
        user.choose("What to plot", "Lengths");
        auto& plot = user.get<HistogramPlot>("Histogram");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.centreOf(2));
        user.settle();
        VERIFY_CONTAINS(user.text("Filter"), "len(tags)");
        VERIFY_CONTAINS(user.text("Filter hits"), "25 of 100");
    }

    void slicesATensor()
    {
        Driver user(fixture("dtypes"), {.view = "values", .name = "grid"});
        COMPARE(user.rowCount("Values"), 6);
        user.enter("Slice", "1:3, 2:9:3");
        COMPARE(user.text("Values").remove(".0"), "12|15|18\n22|25|28");
    }

    void comparesSplits()
    {
        Driver user(sample("shapes"));
        user.trigger({"Data", "Compare With", "validation"});
        VERIFY_CONTAINS(user.text("Changes"), "image/encoded");
    }

    void searchesAComparisonAndReturnsToIt()
    {
        Driver user(sample("run"));
        user.clickRow("Saves", "ckpt-7");
        user.press("Compare with Previous");
        VERIFY_CONTAINS(user.text("Histogram"), "\nB: run/ckpt-7,");
        user.enter("Filter", "conv1/kernel");
        VERIFY_CONTAINS(user.text("Changes"), "conv1/kernel");
        QVERIFY(!user.text("Changes").contains("conv2"));
        user.showTab("Tensors");
        QVERIFY(!user.text("Histogram").contains("\nB: run/ckpt-7,"));
        user.showTab("Compare");
        VERIFY_CONTAINS(user.text("Histogram"), "\nB: run/ckpt-7,");
    }

    void namesGoFromSplitToSplit()
    {
        const Scratch scratch;
        for (const char* name : {"data/train.tfrecord", "data/test.tfrecord"})
            scratch.write(name, framed({example({{"grade", Integers{1}}})}));
        Driver user(scratch / "data", {.name = "grade"});
        user.trigger({"Data", "grade", "Load Label Names"});
        user.pickFile(scratch.write("labels.txt", "zero\none"));
        user.clickRow("Sources", "test");
        QVERIFY(user.window().windowTitle() == "test");
        VERIFY_CONTAINS(user.text("Records"), "one (1)");
    }

    void exportsByItsKeyFromTheFilterBar()
    {
        Driver user(fixture("table-plain"));
        user.get("Filter").setFocus();
        QTest::keyClick(&user.get("Filter"), Qt::Key_E, Qt::ControlModifier);
        user.settle();
        QVERIFY(user.find("Preview table"));
    }

    void showsNoOtherRecordWhenOneCannotBeRead()
    {
        const Scratch scratch;
        Driver user(scratch.write("cut", framed(Strings(5000, example({{"a", Strings{std::string(200, 'x')}}})))));
        std::filesystem::resize_file(scratch / "cut", 100);
        user.enter("Go to record", "4000");
        COMPARE(user.rowCount("Record"), 0);
        VERIFY_CONTAINS(user.text("Value"), "changed while it was open");
    }

    void narrowsAGalleryToRecordsWithPictures()
    {
        const Scratch scratch;
        const IndexedRecordsPtr shapes = openRecords(sample("shapes"), {}, "train");
        Progress progress;
        shapes->buildIndex(progress);
        const Record first = readRecord(*shapes, 0, progress);
        const std::string picture(first.find("image/encoded")->values.strings().front());
        const std::string other = example({{"a", Integers{1}}});
        Driver user(scratch.write("some", framed({other, example({{"p", Strings{picture}}}), other})));
        user.showTab("Gallery");
        user.press("Only Records That Have One");
        VERIFY_CONTAINS(user.text("Filter hits"), "1 of 3");
    }

    void decodesAsTheUsersOwnMessage()
    {
        const Scratch scratch;
        Driver user(scratch.write("message", "\x1a\x05plain"));
        user.press("Decode As…");
        user.press("Use My Own .proto or Descriptor Set…");
        user.pickFile(scratch.write("own.proto", "syntax = 'proto3'; message Own { string word = 3; }"));
        user.press("OK");
        VERIFY_CONTAINS(user.text("Records"), "plain");
    }

    void readsAndWritesPointsWhereTheLocaleHasCommas()
    {
        const Scratch scratch;
        COMPARE(shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8", scratch.path()).status, 0);
        const std::string usual = std::setlocale(LC_ALL, nullptr);
        const auto restore = qScopeGuard([&] {
            std::setlocale(LC_ALL, usual.c_str());
            QLocale::setDefault(QLocale::system());
        });
        qputenv("LOCPATH", scratch.path().c_str());
        std::setlocale(LC_ALL, "de_DE.UTF-8");
        qunsetenv("LOCPATH");
        QLocale::setDefault(QLocale(QLocale::German));
        COMPARE(std::localeconv()->decimal_point, std::string(","));

        Driver user(fixture("table-plain"), {.name = "score", .filter = "score > 0.3 and score < 1.2"});
        COMPARE(user.rowCount("Records"), 3);
        VERIFY_CONTAINS(user.text("Histogram"), "score,0.5,");
        user.trigger({"File", "Export"});
        user.choose("Format", "CSV");
        VERIFY_CONTAINS(user.text("Preview"), "row 3,0.75,");
        user.press("Close");
        user.open(sample("run"));
        VERIFY_CONTAINS(user.text("Curves"), ",0.");
    }

    void savesAPlotAndEveryHistogram()
    {
        const Scratch scratch;
        Driver user(sample("run/ckpt-7"), {.view = "heatmap"});
        QVERIFY(user.get<Plot>("Heatmap").rendered(".png").starts_with("\x89PNG"));
        VERIFY_CONTAINS(user.get<Plot>("Histogram").rendered(".svg"), "<svg");
        user.trigger({"Data", "Save All Histograms"});
        user.pickFile(scratch / "all.pdf");
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(scratch / "all.pdf"),
                                 60000); // Pages are drawn between events.
        QVERIFY(contentOf(scratch / "all.pdf").starts_with("%PDF"));
    }

    void jumpsToTheGreatestValue()
    {
        Driver user(fixture("dtypes"), {.view = "heatmap", .name = "grid"});
        user.press("Max");
        VERIFY_CONTAINS(user.text("Read-out"), "[5, 9]");
    }

    void showsMetadataUnderDetails()
    {
        Driver user(fixture("snapshot-shards"), {.view = "details"});
        VERIFY_CONTAINS(user.text("Details"), "runId|");
    }

    void opensWhatIsDroppedAndCopiesRows()
    {
        Driver user;
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(asText(fixture("table-plain")))});
        QDragEnterEvent enter({99, 99}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({99, 99}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(&user.window(), &enter);
        QApplication::sendEvent(&user.window(), &drop);
        user.settle();
        user.clickRow("Pinned columns", "row 3");
        user.get<TableView>("Records").copy();
        user.settle();
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "3\trow 3\t0.75");
    }

    void drawsALoggedHistogramAsItWasLogged()
    {
        Driver user(fixture("logs"), {.view = "table", .name = "summary/weights", .filter = "tag == \"weights\""});
        auto& plot = user.get<HistogramPlot>("Histogram");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.centreOf(1));
        COMPARE(plot.series().at(0).histogram.counts, (Integers{1, 2, 3}));
    }

    void namesTheCauseWhenAFileCannotBeOpened()
    {
        const Scratch scratch;
        Driver user(scratch / "<b>absent");
        VERIFY_CONTAINS(user.text("Notice"), "<b>absent");
        user.open(fixture("table-plain"));
        COMPARE(user.rowCount("Records"), 100);
    }

    void neverReadsTextAsMarkup()
    {
        const Scratch scratch;
        Driver user(scratch.write("<i>x", framed({example({{"<h1>name", Strings{"<img src=x>"}}})})),
                    {.name = "<h1>name"});
        VERIFY_CONTAINS(user.text("Records"), "<img src=x>");
        for (const QLabel* label : user.window().findChildren<QLabel*>())
            QVERIFY2(label->textFormat() == Qt::PlainText || !label->text().contains('<'), qPrintable(label->text()));
        const QString tip = user.get<QTableView>("Records").model()->index(0, 1).data(Qt::ToolTipRole).toString();
        QVERIFY2(!tip.contains("<img"), qPrintable(tip));
    }

    void reloadsAndFollowsAFileThatGrows()
    {
        const Scratch scratch;
        const std::string record = framed({example({{"grade", Integers{1}}})});
        Driver user(scratch.write("growing", record), {.name = "grade"});
        user.trigger({"Data", "grade", "Load Label Names"});
        user.pickFile(scratch.write("labels.txt", "zero\none"));
        scratch.write("growing", record + record);
        QTRY_VERIFY_WITH_TIMEOUT(user.find("Notice"), 20'000);
        user.press("Follow");
        COMPARE(user.rowCount("Records"), 2);
        scratch.write("growing", record + record + record);
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Status").startsWith("3 records"), 20'000);
        VERIFY_CONTAINS(user.text("Records"), "one (1)");

        user.trigger({"File", "Export"});
        scratch.write("growing", record + record + record + record);
        QTest::qWait(2500);
        user.press("Close");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Status").startsWith("4 records"), 20'000);

        scratch.write("growing", framed({example({{"other", Integers{1}}})}));
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Status").startsWith("1 record"), 20'000);
        user.showTab("Overview");
        VERIFY_CONTAINS(user.text("Overview"), "other");
    }

    void refusesToExportOverItsInput()
    {
        const Scratch scratch;
        const std::string before = contentOf(fixture("table-plain"));
        const Path input = scratch.write("input.tfrecord", before);
        Driver user(input, {.filter = "id < 3"});
        user.trigger({"File", "Export"});
        user.press("Replace existing files");
        user.enter("Output", asText(input), false);
        user.press("Export");
        VERIFY_CONTAINS(user.text("Export status"), "Nothing was written");
        QVERIFY(contentOf(input) == before);
    }

    /// Mostly for the sanitizers: nothing is given time to finish before the next thing is asked.
    void survivesAnImpatientUser()
    {
        Driver user;
        Chance chance(1);
        for (int step = 0; step < 400; ++step) {
            Page* page = user.window().currentPage();
            if (!page || chance.oneIn(5))
                user.window().open({{chance.pick({sample("shapes"), sample("run"), fixture("clips"),
                                                  fixture("table-gzip"), fixture("dtypes"), fixture("logs")})}});
            else if (chance.oneIn(8))
                QTest::keyClick(&user.window(), Qt::Key_W, Qt::ControlModifier);
            else if (chance.oneIn(8))
                user.window().activity().stopTitledJobs();
            else if (chance.oneIn(8))
                page->session().resume();
            else if (chance.oneIn(5))
                page->session().edit([&](View& view) {
                    view.setFilter(chance.pick<std::string>({"", "row() % 3 == 0", "id > 50", "nan > 0", "("}));
                });
            else if (chance.oneIn(8))
                page->session().edit([&](View& view) {
                    view.setOrder(chance.pick<std::string>({"", "-row()", "id", "max"}), chance.oneIn(2));
                });
            else if (chance.oneIn(10))
                QTest::keySequence(&user.window(),
                                   chance.pick({QKeySequence::Back, QKeySequence::Forward, QKeySequence::Refresh}));
            else if (chance.oneIn(12))
                page->compareWith(page->view());
            else if (chance.oneIn(4))
                scrollAtRandom(user.window(), chance);
            else if (const auto parts = page->parts(); !parts.empty() && chance.oneIn(2))
                page->session().select(parts[chance.below(parts.size())].second);
            else
                page->showNextTab(1);
            QTest::qWait(static_cast<int>(chance.below(8)));
        }
        user.settle();
        user.open(fixture("table-plain"));
        COMPARE(user.rowCount("Records"), 100);
    }
};

TENSORSCOPE_TEST(WindowTest)

} // namespace tensorscope::test

#include "window_test.moc"
