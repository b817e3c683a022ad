#include "model/analysis/logs/chart.h"
#include "model/analysis/logs/logged_histogram.h"
#include "model/analysis/logs/trials.h"
#include "tests/support/registry.h"
#include "tests/support/training_files.h"

namespace tensorscope::test {

class LogTest : public QObject {
    Q_OBJECT

    Log read(const Path& path)
    {
        const IndexedRecordsPtr events = openRecords(path);
        return readLog(events, *events, m_progress);
    }

    static std::string textOf(const Log& log)
    {
        std::string text;
        for (const SeriesPtr& series : log.series) {
            text += fmt::format("{} {} {}:", series->run, series->tag, series->starts);
            for (const Moment& moment : series->moments)
                text += fmt::format(" {}={}", moment.step, moment.value);
            text += ';';
        }
        return text;
    }

    Progress m_progress;

private Q_SLOTS:
    void goingOnReadsOnlyWhatIsNewWhereverTheWriterStopped()
    {
        const Scratch scratch;
        Chance chance(3);
        std::string bytes;
        for (int step = 0; step < 300; ++step)
            bytes += numberEvent(step % 200, step % 3 == 0 ? "a" : "b", static_cast<float>(step));
        appendToLog(scratch / "run", bytes.substr(0, 100));
        Log log = read(scratch / "run");
        std::uint64_t events = log.eventsRead;
        for (std::size_t written = 100; written < bytes.size();) {
            const std::size_t count = chance.below(400);
            appendToLog(scratch / "run", bytes.substr(written, count));
            written += count;
            log = continueLog(log, openRecords(scratch / "run"), m_progress);
            events += log.eventsRead;
            COMPARE(textOf(log), textOf(read(scratch / "run")));
        }
        QCOMPARE(events, 300);
        QVERIFY(log.problems.empty());
    }

    void goingOnStartsOverIfTheOldEventsNoLongerHold()
    {
        const Scratch scratch;
        appendToLog(scratch / "logs/a/train", numberEvent(1, "loss", 1));
        Log log = read(scratch / "logs");
        appendToLog(scratch / "logs/b/train", numberEvent(1, "loss", 2)); // The first is now called a/train.
        log = continueLog(log, openRecords(scratch / "logs"), m_progress);
        COMPARE(textOf(log), "a/train loss [0]: 1=1;b/train loss [0]: 1=2;");
        std::filesystem::remove_all(scratch / "logs/a");
        appendToLog(scratch / "logs/a/train", numberEvent(5, "loss", 3) + numberEvent(6, "loss", 4));
        COMPARE(textOf(continueLog(log, openRecords(scratch / "logs"), m_progress)), textOf(read(scratch / "logs")));
    }

    void aChartOfManyPointsKeepsItsSpikesAndItsNans()
    {
        const Scratch scratch;
        std::string bytes;
        for (int step = 0; step < 20'000; ++step)
            bytes += numberEvent(step, "loss",
                                 step == 777      ? 1e9F
                                 : step == 12'345 ? NAN
                                                  : static_cast<float>(step % 7));
        appendToLog(scratch / "run", bytes);
        const Log log = read(scratch / "run");
        const Chart chart = chartOf(log, "loss", {.leavesOutOutliers = true, .pixels = 100}, m_progress);
        const std::vector<CurvePoint>& points = chart.curves.front().segments.front();
        QVERIFY(points.size() < 310);
        QCOMPARE(points.back().step, 19'999);
        QCOMPARE(std::ranges::find(points, 777, &CurvePoint::step)->value, 1e9);
        QVERIFY(std::isnan(std::ranges::find(points, 12'345, &CurvePoint::step)->value));
        QVERIFY(chart.values == Interval(0, 6));
        QCOMPARE(chart.outliers, 1);
        QVERIFY(!chart.endOffScale);
        QVERIFY(chartOf(log, "loss", {}, m_progress).values == Interval(0, 1e9));
        const Chart zoomed = chartOf(log, "loss", {.window = Interval{100, 150}, .pixels = 100}, m_progress);
        QCOMPARE(zoomed.curves.front().segments.front().size(), 53);
    }

    void aRunThatLeavesTheScaleForGoodIsTold()
    {
        const Scratch scratch;
        std::string bytes;
        for (int step = 0; step < 1000; ++step)
            bytes += numberEvent(step, "loss", static_cast<float>(step < 990 ? step % 2 : step));
        appendToLog(scratch / "run", bytes);
        QCOMPARE(chartOf(read(scratch / "run"), "loss", {.leavesOutOutliers = true}, m_progress).endOffScale, 999);
    }

    void stepsThatNeverRiseAreThinnedToo()
    {
        const Scratch scratch;
        std::string bytes;
        for (int i = 0; i < 4000; ++i)
            bytes += numberEvent(i % 4, "cycling", static_cast<float>(i)) +
                     numberEvent(0, "constant", static_cast<float>(i));
        appendToLog(scratch / "run", bytes);
        for (const char* tag : {"cycling", "constant"}) {
            const Curve curve = chartOf(read(scratch / "run"), tag, {}, m_progress).curves.front();
            QVERIFY(curve.segments.size() == 1 && curve.segments.front().size() < 20);
        }
    }

    void smoothingIsNotPulledTowardsZeroAndPassesOverNans()
    {
        const Scratch scratch;
        appendToLog(scratch / "run", numberEvent(0, "x", 3) + numberEvent(1, "x", NAN) + numberEvent(2, "x", 6));
        const Chart chart =
            chartOf(read(scratch / "run"), "x", {.across = Across::Elapsed, .smoothing = 0.5}, m_progress);
        QVERIFY(chart.curves.front().isFaint);
        const std::vector<CurvePoint>& smooth = chart.curves.back().segments.front();
        QCOMPARE(smooth[0].value, 3.0);
        QVERIFY(std::isnan(smooth[1].value));
        QCOMPARE(smooth[2].value, 5.0);
        QCOMPARE(smooth[2].step, 2.0);
    }

    void histogramsShareOneRangeThatABlownUpOneDoesNotStretch()
    {
        const Scratch scratch;
        appendToLog(scratch / "run", histogramEvent(0, "w", 0, 1, 600) + histogramEvent(1, "w", 0, 2, 600) +
                                         histogramEvent(2, "w", -1e6, 1e6, 600));
        const std::vector<Ridge> ridges = loggedRidges(read(scratch / "run").series, m_progress).front();
        QVERIFY(ridges[0].histogram.range == Interval(0, 2));
        QCOMPARE(ridges[0].histogram.counts[29], 20);
        QCOMPARE(ridges[0].histogram.counts[30], 0);
        QCOMPARE(ridges[1].histogram.counts[30], 10);
        QCOMPARE(ridges[2].histogram.below + ridges[2].histogram.above, 600);
    }

    void aTrialOwnsTheRunsInsideItAndNoOthers()
    {
        const Scratch scratch;
        appendToLog(scratch / "logs/t1", hyperparameterEvent("lr", 0.5));
        appendToLog(scratch / "logs/t1/validation", numberEvent(0, "loss", 9) + numberEvent(1, "loss", 4));
        appendToLog(scratch / "logs/t10", numberEvent(0, "other", 1));
        const Trials trials = trialsOf(read(scratch / "logs"));
        QCOMPARE(trials.trials.size(), 1);
        COMPARE(trials.metricNames, Strings{"validation/loss"});
        QVERIFY(trials.trials.front().metrics.front() == 4);
    }
};

TENSORSCOPE_TEST(LogTest)

} // namespace tensorscope::test

#include "log_test.moc"
