#include "tests/support/driver.h"
#include "tests/support/registry.h"
#include "views/plots/histogram_plot.h"
#include "views/plots/scatter_plot.h"

namespace tensorscope::test {

/// Questions across columns, marks and the next data set, through the widgets.
class QuestionsWindowTest : public QObject {
    Q_OBJECT

    static Path writeClicks(const Scratch& scratch, std::int64_t count = 200)
    {
        Strings payloads;
        for (std::int64_t id = 0; id < count; ++id) {
            payloads.push_back(example({{"id", Integers{id}},
                                        {"clicked", Integers{id % 4 == 0}},
                                        {"country", Strings{id % 2 == 0 ? "Chad" : "<b>Peru"}},
                                        {"leak", Floats{id % 4 == 0 ? 5.0F : 0.0F}},
                                        {"time", Integers{1'790'000'000 + id}}}));
        }
        return scratch.write("clicks.tfrecord", framed(payloads));
    }

    static QPoint pixelOf(const Plot& plot, double x, double y)
    {
        return {qRound(plot.xAxis->coordToPixel(x)), qRound(plot.yAxis->coordToPixel(y))};
    }

private Q_SLOTS:
    void groupsShowRatesAndLeadToTheirRecords()
    {
        const Scratch scratch;
        Driver user(writeClicks(scratch), {.view = "groups"});
        user.choose("Group by", "country");
        user.choose("Mean of", "clicked");
        COMPARE(user.text("Bars of groups"), "name,rate of clicked\nChad,0.5\n<b>Peru,0\n");
        VERIFY_CONTAINS(shell(user.copyCommand().toStdString(), scratch.path()).output, "rate of clicked");
        user.clickRow("Groups", "Peru");
        COMPARE(user.text("Filter"), R"(country == "<b>Peru")");
        QCOMPARE(user.rowCount("Records"), 100);
    }

    void aPredictorIsShownForEachClass()
    {
        const Scratch scratch;
        Driver user(writeClicks(scratch), {.view = "predictors"});
        user.choose("Target", "clicked");
        VERIFY_CONTAINS(user.text("Predictors").section('\n', 0, 0), "a leak?");
        user.clickRow("Predictors", "country");
        COMPARE(user.text("Histogram"), "series,value,count\nclicked: 0,<b>Peru,100\nclicked: 0,Chad,50\nclicked: "
                                        "1,<b>Peru,0\nclicked: 1,Chad,50\n");
        const auto& plot = user.get<HistogramPlot>("Histogram");
        QCOMPARE(plot.yAxis->label(), "% of values");
        user.press("Shares");
        QCOMPARE(plot.yAxis->label(), "");
    }

    void aPointLeadsToItsRecordAndABoxFilters_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("points") << 20;
        QTest::newRow("density") << 12'000;
    }

    void aPointLeadsToItsRecordAndABoxFilters()
    {
        QFETCH(int, count);
        const Scratch scratch;
        Driver user(writeClicks(scratch, count), {.view = "plot"});
        user.choose("Across", "id");
        user.choose("Up", "leak");
        user.choose("Colour", "country");
        auto& plot = user.get<ScatterPlot>("Scatter plot");
        QVERIFY(plot.graph(0)->scatterStyle().pen().color() != plot.graph(1)->scatterStyle().pen().color());
        QCOMPARE(user.text("Plot note").contains("density"), count > 20);
        QTest::mouseClick(&plot, Qt::LeftButton, {}, pixelOf(plot, count * 0.6, 5));
        user.settle();
        const int record = user.text("Record title").section(' ', 1).remove(',').toInt();
        QVERIFY(record % 4 == 0 && std::abs(record - count * 0.6) < count * 0.02);
        QTest::mousePress(&plot, Qt::LeftButton, {}, pixelOf(plot, -count * 0.02, 4));
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, pixelOf(plot, count * 1.01, 5.1));
        user.settle();
        user.showTab("Table");
        QCOMPARE(user.rowCount("Records"), count / 4);
    }

    void wordsSearchAndTheHitsAreComparedWithTheRest()
    {
        const Scratch scratch;
        Driver user(writeClicks(scratch));
        user.enter("Filter", "peru");
        QVERIFY(user.text("Filter") == R"(search("peru"))" && user.rowCount("Records") == 100);
        user.enter("Filter", "clicked");
        QVERIFY(user.text("Filter") == "clicked" && user.rowCount("Records") == 50);
        user.trigger({"Data", "Compare With", "Rest"});
        VERIFY_CONTAINS(user.text("Comparison verdict"), "3 of 5 columns have drifted");
        VERIFY_CONTAINS(user.text("Changes"), "33.3%");
        user.trigger({"File", "Save Re"});
        user.pickFile(scratch / "page.html");
        VERIFY_CONTAINS(contentOf(scratch / "page.html"), "3 of 5 columns have drifted");
    }

    void computedColumnsAndDatesComeAndGo()
    {
        const Scratch scratch;
        Driver user(writeClicks(scratch));
        user.rightClick("Records", "Chad", 5, {"Show as Dates"});
        VERIFY_CONTAINS(user.text("Records"), "2026-09-21 14:13:20");
        user.trigger({"Data", "Compute"});
        user.enter("Set", R"(word=if(clicked, "a;b", "no"); next=id + 1)");
        VERIFY_CONTAINS(user.text("Records"), "a;b");
        const auto columns = [&user] { return user.get<QTableView>("Records").model()->columnCount(); };
        QCOMPARE(columns(), 8);
        user.trigger({"View", "Stored"});
        QCOMPARE(columns(), 6);
    }

    void marksAreUndoneRememberedAndLeftOut()
    {
        const Scratch scratch;
        {
            Driver user(Restarted{scratch / "memory"});
            user.open(sample("shapes"), {.view = "viewer"});
            for (const Qt::Key key : {Qt::Key_Right, Qt::Key_M, Qt::Key_Right, Qt::Key_M, Qt::Key_Right, Qt::Key_M})
                user.pressKey("Viewer", key);
            COMPARE(user.text("Viewed record"), "Record 3, 4 of 240: marked");
            user.trigger({"Edit", "Undo"});
            COMPARE(user.text("Viewed record"), "Record 3, 4 of 240");
            user.showTab("Gallery");
            user.get<QTableView>("Gallery").selectAll();
            user.pressKey("Gallery", Qt::Key_M);
            QCOMPARE(user.get<QToolButton>("Mark").text(), "240 marked");
            user.trigger({"Edit", "Undo"});
            user.showTab("Table");
            user.pressKey("Records", Qt::Key_M);
            user.trigger({"Go", "Back"});
        }
        Driver user(Restarted{scratch / "memory"});
        user.open(sample("shapes"), {.view = "table"});
        QCOMPARE(user.get<QToolButton>("Mark").text(), "3 marked");
        user.trigger({"File", "Export"});
        QVERIFY(user.text("Output").endsWith(".parquet") && user.rowCount("Preview table") == 20);
        user.choose("What to export", "All but the marked");
        user.enter("Set", "id=row()", false);
        user.enter("Output", qs((scratch / "kept.tfrecord").native()), false);
        const std::string command = user.text("Command").toStdString();
        user.press("Export");
        COMPARE(shell("tscope cat kept.tfrecord --limit 2 --columns id", scratch.path()).output,
                "{\"id\": [0]}\n{\"id\": [4]}\n");
        QCOMPARE(shell("mv kept.tfrecord first && " + command + " && cmp first kept.tfrecord", scratch.path()).status,
                 0);
    }

    void theDialogSamplesAndSplits()
    {
        const Scratch scratch;
        Driver user(writeClicks(scratch));
        user.trigger({"File", "Export"});
        user.enter("Sample", "many", false);
        VERIFY_CONTAINS(user.text("Preview"), "write a number of records");
        user.enter("Sample", "60", false);
        user.press("Shuffle");
        user.choose("Splits", "validation");
        user.enter("Output", qs((scratch / "out.jsonl").native()), false);
        user.press("Export");
        COMPARE(shell("sort -u out-train.jsonl out-validation.jsonl out-test.jsonl | wc -l", scratch.path()).output,
                "60\n");
    }
};

TENSORSCOPE_TEST(QuestionsWindowTest)

} // namespace tensorscope::test

#include "questions_window_test.moc"
