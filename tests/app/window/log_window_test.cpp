#include "tests/support/driver.h"
#include "tests/support/registry.h"
#include "tests/support/training_files.h"
#include "views/common/theme.h"
#include "views/logs/chart_plot.h"
#include "views/plots/ridge_plot.h"

namespace tensorscope::test {

/// The tags of a log, through the widgets.
class LogWindowTest : public QObject {
    Q_OBJECT

    static void writeSweep(const Scratch& scratch)
    {
        appendToLog(scratch / "a", hyperparameterEvent("lr", 0.25) + textEvent(0, "note", "<b>bold</b>"));
        appendToLog(scratch / "b", hyperparameterEvent("lr", 0.5));
        for (int step = 0; step < 10; ++step) {
            const auto value = static_cast<float>(step);
            appendToLog(scratch / "a", numberEvent(step, "train/loss", value) + numberEvent(step, "train/lr", 1) +
                                           histogramEvent(step, "dense/kernel", 0, step + 1, 600) +
                                           pictureEvent(step, "samples", {10 + step, 8}));
            appendToLog(scratch / "b", numberEvent(step, "train/loss", step == 9 ? NAN : 100 + value));
        }
    }

private Q_SLOTS:
    void aLogOpensOnItsCurves()
    {
        const Scratch scratch;
        writeSweep(scratch);
        Driver user(scratch.path());
        auto& loss = user.get<ChartPlot>("train/loss");
        QCOMPARE(loss.pos(), QPoint());
        QCOMPARE(loss.curves().size(), 2);
        const auto isCrossOfSecondRun = [&loss](const QCPGraph* graph) {
            return graph->scatterStyle().shape() == QCPScatterStyle::ssCross &&
                   graph->scatterStyle().pen().color() == seriesColour(loss.palette(), 1);
        };
        QCOMPARE(std::ranges::count_if(loss.findChildren<QCPGraph*>(), isCrossOfSecondRun), 1);

        QMouseEvent move(QEvent::MouseMove, QPointF(loss.xAxis->coordToPixel(4), 50), QPointF(), Qt::NoButton, {}, {});
        QApplication::sendEvent(&loss, &move);
        COMPARE(user.text("Runs read-out"), "At 4: train/loss");
        VERIFY_CONTAINS(user.text("Runs").section('\n', 1), "104");
        const auto* cursor = user.get<ChartPlot>("train/lr").findChild<QCPItemStraightLine*>();
        QVERIFY(cursor->visible() && std::abs(cursor->point1->key() - 4) < 0.1);

        user.get<QTreeWidget>("Runs").topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        QTest::keyClicks(&user.get("Search tags"), "LOSS");
        user.choose("Across", "Clock");
        user.get<QSlider>("Smoothing").setValue(10);
        user.settle();
        QVERIFY(!user.find("train/lr"));
        QCOMPARE(loss.curves().size(), 2);
        QVERIFY(loss.curves().front().isFaint && loss.curves().back().name == "b" &&
                loss.xAxis->range().contains(1005));
        user.get<QSlider>("Smoothing").setValue(0);
        COMPARE(shell(user.copyCommand().toStdString() + " | cut -d, -f1,2 | uniq", scratch.path()).output,
                "run,tag\nb,train/loss\n");
    }

    void fiftyRunsAreToldApartAndHundredsOfTagsScroll()
    {
        const Scratch scratch;
        for (int run = 0; run < 50; ++run)
            appendToLog(scratch / std::to_string(run), numberEvent(0, "loss", static_cast<float>(run)));
        for (int tag = 0; tag < 300; ++tag)
            appendToLog(scratch / "0", numberEvent(0, fmt::format("norm/{}", tag), 1));
        Driver user(scratch.path());
        std::set<QRgb> colours;
        for (const QCPGraph* graph : user.get<ChartPlot>("loss").findChildren<QCPGraph*>())
            colours.insert(graph->pen().color().rgb());
        QCOMPARE(colours.size(), 50);
        QVERIFY(user.window().findChildren<ChartPlot*>().size() < 20);
        user.open(scratch.path(), {.name = "summary/norm/250"});
        QVERIFY(user.find("norm/250") && !user.find("loss"));
    }

    void tagsNestInSourcesAndLeadToTheirTab()
    {
        const Scratch scratch;
        writeSweep(scratch);
        Driver user(scratch.path());
        user.clickRow("Sources", "train");
        COMPARE(user.text("Search tags"), "train/");
        user.clickRow("Sources", "dense/kernel");
        COMPARE(user.text("Tag"), "dense/kernel");
        const std::vector<Ridge>& ridges = user.get<RidgePlot>("Histograms by step").ridges();
        QCOMPARE(ridges.size(), 10);
        QVERIFY(ridges.front().histogram.range == Interval(0, 10));

        user.clickRow("Sources", "samples");
        VERIFY_CONTAINS(user.text("Value caption"), "19 × 8");
        QTest::keyClick(&user.get("Step"), Qt::Key_Left);
        user.settle();
        COMPARE(user.text("Step shown"), "step 8");
        VERIFY_CONTAINS(user.text("Value caption"), "18 × 8");
        user.clickRow("Tags", "note");
        VERIFY_CONTAINS(user.text("Value"), "<b>bold</b>");
    }

    void hyperparametersStandBesideTheLastMetrics()
    {
        const Scratch scratch;
        writeSweep(scratch);
        Driver user(scratch.path());
        user.showTab("Hyperparameters");
        const QAbstractItemModel& table = *user.get<QTableView>("Hyperparameters").model();
        COMPARE(table.index(0, 1).data().toString() + " " + table.index(0, 2).data().toString(), "0.25 9");
        user.clickRow("Hyperparameters", "NaN");
        user.press("Show Their Curves");
        QCOMPARE(user.get<ChartPlot>("train/loss").curves().size(), 1);
    }

    void followingReadsOnlyWhatIsNewUntilTheRecordsAreWanted()
    {
        const Scratch scratch;
        writeSweep(scratch);
        Driver user(scratch.path());
        user.trigger({"File", "Follow Changes"});
        const QPointer<Page> page = user.window().currentPage();
        appendToLog(scratch / "a", numberEvent(10, "train/loss", 4242));
        QTRY_VERIFY(user.text("train/loss").contains("4242"));
        QVERIFY(page);
        QCOMPARE(static_cast<RecordSession&>(page->session()).log().log()->eventsRead, 1);
        user.showTab("Table");
        user.enter("Filter", "summary/train/loss == 4242");
        QCOMPARE(user.rowCount("Records"), 1);
    }
};

TENSORSCOPE_TEST(LogWindowTest)

} // namespace tensorscope::test

#include "log_window_test.moc"
