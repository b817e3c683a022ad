#include "model/items/frame_reel.h"
#include "tests/support/driver.h"
#include "tests/support/pictures.h"
#include "tests/support/registry.h"
#include "views/pictures/picture_view.h"
#include "views/plots/histogram_plot.h"

namespace tensorscope::test {

/// The player, and rows of steps, through the widgets.
class EpisodesWindowTest : public QObject {
    Q_OBJECT

    /// The red of a frame is its step, and its green is its episode.
    static std::string episode(int number, int steps, QSize size = {24, 16})
    {
        Strings front;
        Strings wrist;
        Strings words;
        Floats actions;
        for (int step = 0; step < steps; ++step) {
            front.push_back(encodedAs(filledWith(size, qRgb(step, number, 100))));
            wrist.push_back(encodedAs(filledWith({8, 8}, qRgb(step, number, 200))));
            words.push_back(fmt::format("<b>say {}", step));
            actions.insert(actions.end(), {static_cast<float>(step), static_cast<float>(-step - number)});
        }
        return example({{"steps/front", front},
                        {"steps/wrist", wrist},
                        {"steps/say", words},
                        {"steps/action", actions},
                        {"steps/embedding", Floats(std::size_t{40} * steps, 1)},
                        {"name", Strings{"fetch"}}});
    }

    static QRgb frameOn(Driver& user, const QString& camera)
    {
        return user.get<PictureView>("Camera " + camera).scene().picture.image.pixel(0, 0);
    }

    Scratch m_scratch;
    Path m_episodes = m_scratch.write("robot.tfrecord", framed({episode(0, 12), episode(1, 5)}));

private Q_SLOTS:
    void camerasTextAndLinesShareOneStep()
    {
        Driver user(m_episodes);
        user.showTab("Player");
        user.pressKey("Player", Qt::Key_Right);
        user.press("Next step");
        COMPARE(frameOn(user, "steps/front"), qRgb(2, 0, 100));
        COMPARE(frameOn(user, "steps/wrist"), qRgb(2, 0, 200));
        COMPARE(user.text("Text of the step"), "<b>say 2");
        COMPARE(user.get("Values of steps/action").accessibleDescription(), "2 -2");
        VERIFY_CONTAINS(user.text("Lines of steps/action"), "steps/action[1],11");
        VERIFY_CONTAINS(user.text("Player remarks"), "steps/embedding has 40 values a step");

        auto& lines = user.get<Plot>("Lines of steps/action");
        QTest::mouseClick(&lines, Qt::LeftButton, {}, {qRound(lines.xAxis->coordToPixel(9)), lines.height() / 2});
        user.settle();
        COMPARE(frameOn(user, "steps/front"), qRgb(9, 0, 100));
        user.pressKey("Player", Qt::Key_Down);
        user.pressKey("Player", Qt::Key_End);
        COMPARE(frameOn(user, "steps/front"), qRgb(4, 1, 100));
        COMPARE(user.text("Position"), "Step 4 / 4");
    }

    void playingShowsEveryStepAndStopsAtTheEnd()
    {
        Driver user(m_episodes, {.view = "player"});
        user.get<QSpinBox>("Steps a second").setValue(240);
        std::vector<int> shownSteps;
        connect(&user.get<QSlider>("Step"), &QSlider::valueChanged, this,
                [&] { shownSteps.push_back(qRed(frameOn(user, "steps/front"))); });
        user.pressKey("Player", Qt::Key_Space);
        QTRY_COMPARE(user.text("Position"), "Step 11 / 11");
        COMPARE(shownSteps, (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
    }

    void decodingAheadStaysWithinItsBudget()
    {
        const std::string frame = encodedAs(filledWith({1500, 1500}, 0x123456), "JPEG");
        const IndexedRecordsPtr records =
            openRecords(m_scratch.write("long.tfrecord", framed({example({{"steps/image", Strings(60, frame)}})})));
        Progress progress;
        records->buildIndex(progress);
        const auto record = std::make_shared<const Record>(readRecord(*records, 0, progress));
        Activity activity;
        FrameReel reel(activity);
        reel.setEpisode(std::make_shared<const Episode>(Episode::of(record, records->info())), {});
        for (const std::size_t step : {0, 6, 40, 3}) {
            reel.moveTo(step);
            QTRY_VERIFY_WITH_TIMEOUT(activity.isIdle(), 60'000);
            QVERIFY(reel.find(step) && reel.find(step + 3));
            QVERIFY(reel.heldBytes() <= FrameReel::budget);
        }
    }

    void framesAreSavedInOrderAndReplaceNothing()
    {
        const Scratch folder;
        Driver user(m_episodes, {.view = "player"});
        user.press("Save Frames…");
        user.pickFile(folder.path());
        COMPARE(folder.names().size(), 24U);
        COMPARE(contentOf(folder / "0.steps_front@07.png"), encodedAs(filledWith({24, 16}, qRgb(7, 0, 100))));
        folder.write("0.steps_wrist@03.png", "mine");
        user.press("Save Frames…");
        user.pickFile(folder.path());
        COMPARE(contentOf(folder / "0.steps_wrist@03.png"), "mine");
    }

    void stepsBecomeRowsAndMarksStayWithTheirRecords()
    {
        Driver user(m_episodes, {.view = "player"});
        user.press("A Row for Each Step");
        COMPARE(user.rowCount("Records"), 17);
        QVERIFY(!user.hasTab("Player"));
        user.enter("Filter", "record == 1 and steps/action[0] > 2");
        COMPARE(user.rowCount("Records"), 2);
        COMPARE(user.text("Record title"), "Record 1, step 3");
        COMPARE(shell(user.copyCommand().toStdString() + " | wc -l", m_scratch.path()).output, "2\n");

        user.pressKey("Records", Qt::Key_Down);
        user.pressKey("Records", Qt::Key_M);
        user.enter("Filter", "marked()");
        COMPARE(user.rowCount("Records"), 5);
        user.trigger({"Data", "A Row for Each Step"});
        COMPARE(user.rowCount("Records"), 1);
        COMPARE(user.text("Record title"), "Record 1");
        QVERIFY(user.hasTab("Player"));
    }

    void theOverviewGoesByDimension()
    {
        Driver user(m_episodes, {.view = "overview"});
        user.press("By dimension");
        VERIFY_CONTAINS(user.text("Overview"), "steps/action[1]");
        VERIFY_CONTAINS(shell(user.copyCommand().toStdString(), m_scratch.path()).output, "steps/action[1]");
    }

    void aPlainListPlaysOnlyOnceItIsSaidToHaveSteps()
    {
        const Strings frames = {encodedAs(filledWith({8, 8}, qRgb(1, 0, 0))),
                                encodedAs(filledWith({8, 8}, qRgb(2, 0, 0)))};
        Driver user(m_scratch.write("clip.tfrecord", framed({example({{"frames", frames}})})));
        QVERIFY(!user.hasTab("Player"));
        user.rightClick("Records", "1 of 2", 1, {"View As", "A Value for Each Step"});
        user.showTab("Player");
        user.press("Next step");
        COMPARE(frameOn(user, "frames"), qRgb(2, 0, 0));
    }

    void aColumnOfPicturesPlotsTheirSizes()
    {
        Driver user(m_episodes, {.name = "steps/front"});
        COMPARE(user.get<QComboBox>("What to plot").currentText(), "Byte sizes");
        QVERIFY(!user.text("Histogram").contains("PNG"));
        user.choose("What to plot", "Values");
        COMPARE(user.get<QComboBox>("What to plot").currentText(), "Values");
    }
};

TENSORSCOPE_TEST(EpisodesWindowTest)

} // namespace tensorscope::test

#include "episodes_window_test.moc"
