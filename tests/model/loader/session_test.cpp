#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/support/sessions.h"

#include <QSignalSpy>

namespace tensorscope::test {

class SessionTest : public QObject {
    Q_OBJECT

    Activity m_activity;

    void edit(Session& session, const std::function<void(View&)>& change)
    {
        waitUntilIdle(m_activity);
        session.edit(change);
        waitUntilIdle(m_activity);
    }

    static std::vector<RecordNumber> rowsOf(const RecordSession& session)
    {
        std::vector<RecordNumber> numbers(session.rows().order().size());
        for (std::size_t row = 0; row < numbers.size(); ++row)
            numbers[row] = session.rows().order().numberAt(row);
        return numbers;
    }

    static View shapes() { return {.paths = {sample("shapes")}, .split = "train"}; }

private Q_SLOTS:
    void resultsFollowTheView()
    {
        const auto session = recordSession({.paths = {fixture("table-gzip")}, .where = "id < 4"}, m_activity);
        waitUntilIdle(m_activity);
        COMPARE(rowsOf(*session), (Integers{0, 1, 2, 3}));
        edit(*session, [](View& view) { view.setOrder("id", true); });
        COMPARE(rowsOf(*session), (Integers{3, 2, 1, 0}));
        QCOMPARE(session->current().record()->origin.number, 3);
        edit(*session, [](View& view) { view.limit = 2; });
        COMPARE(rowsOf(*session), (Integers{3, 2}));
        QCOMPARE(session->statistics().of("id")->summary.numbers.value_or(NumberFigures()).mean, 2.5);
        edit(*session, [](View& view) { copyParts({}, {ViewPart::Selection, ViewPart::Order}, view); });
        QVERIFY(rowsOf(*session).size() == 100 && session->rows().isComplete());
    }

    void onlyWhatDependsOnAChangeIsWorkedOutAgain()
    {
        const auto session = recordSession(shapes(), m_activity);
        waitUntilIdle(m_activity);
        const auto statistics = session->statistics().all();
        const auto findings = session->findings().report();
        edit(*session, [](View& view) {
            view.setOrder("size(image/encoded)", false);
            view.waivers = {{"box-inverted"}};
            view.place.pinned = {"image/width"};
        });
        QVERIFY(session->statistics().all() == statistics && session->findings().report() == findings);
        QCOMPARE(session->troubles().waived, 1);

        edit(*session, [](View& view) { view.setFilter("row() < 50"); });
        QCOMPARE(session->findings().report()->findings.size(), 1);
        edit(*session, [](View& view) { view.setFilter({}); });
        QVERIFY(session->findings().report() == findings);
        edit(*session, [](View& view) { view.boxes = BoxChoice(); });
        QCOMPARE(session->findings().report()->findings.size(), 1);
        QVERIFY(!session->boxes().columns());
    }

    void aChangeThatTheDataDoesNotAllowIsTakenBack()
    {
        const auto session = recordSession({.paths = {fixture("table-plain")}, .where = "id < 2"}, m_activity);
        const View before = session->view();
        const QSignalSpy refusals(session.get(), &Session::refused);
        const std::vector<std::function<void(View&)>> changes = {
            [](View& view) { view.setFilter(R"(id == "x")"); }, [](View& view) { view.setOrder("absent", true); },
            [](View& view) { view.setNames({"id", "/absent"}, IdNames::Use::Labels); },
            [](View& view) { view.boxes = BoxChoice{{"name"}}; }};
        for (const auto& change : changes) {
            edit(*session, change);
            QVERIFY(session->view() == before);
            COMPARE(rowsOf(*session), (Integers{0, 1}));
        }
        QCOMPARE(refusals.size(), changes.size());
    }

    void aFirstViewKeepsWhatStillFits()
    {
        const auto session = recordSession({.paths = {fixture("table-plain")},
                                            .where = "gone > 1",
                                            .sort = "-id",
                                            .limit = 2,
                                            .columns = {"id", "lost", "name"}},
                                           m_activity);
        const QSignalSpy drops(session.get(), &Session::misfitsDropped);
        waitUntilIdle(m_activity);
        QVERIFY(session->view() ==
                (View{.paths = {fixture("table-plain")}, .sort = "-id", .limit = 2, .columns = {"id", "name"}}));
        COMPARE(rowsOf(*session), (Integers{99, 98}));
        const auto dropped = drops.at(0).at(0).value<Strings>();
        QVERIFY(dropped.size() == 2 && dropped[0].starts_with("where gone > 1") &&
                dropped[1].starts_with("columns lost"));
    }

    void stoppedWorkIsTakenUpAgain()
    {
        const auto session = recordSession({.paths = {fixture("table-plain")}, .where = "id < 2"}, m_activity);
        m_activity.stopTitledJobs();
        waitUntilIdle(m_activity);
        QVERIFY(session->isPaused() && !session->rows().isComplete());
        session->resume();
        waitUntilIdle(m_activity);
        QVERIFY(!session->isPaused() && session->statistics().all()->records == 2);
    }

    void selectedRowsBecomeAViewOfJustThem()
    {
        Chance chance(5);
        Progress progress;
        for (int round = 0; round < 30; ++round) {
            View view{.paths = {fixture("table-plain")},
                      .where = chance.pick({"", "id % 3 > 0"}),
                      .sort = chance.pick({"", "len(tags)"})};
            if (chance.oneIn(3))
                view.limit = 40;
            const auto session = recordSession(view, m_activity);
            waitUntilIdle(m_activity);
            const std::vector<RecordNumber> rows = rowsOf(*session);
            std::vector<RowsResult::Stretch> selected;
            std::vector<RecordNumber> expected;
            for (std::uint64_t first = chance.below(2); first < 30; first += chance.pick({9, 99})) {
                selected.emplace_back(first, first + 1 + chance.below(7));
                expected.insert(expected.end(), &rows[first], &rows[selected.back().second]);
            }
            session->rows().setSelected(selected);
            COMPARE(numbersOf(*selectRecords(session->stored(), session->rows().selectedView(), progress)), expected);
        }
    }

    void tensorsAreListedAndCheckedAsTheViewSays()
    {
        const auto session =
            tensorSession({.paths = {sample("run/ckpt-8")}, .weightsOnly = true, .readableNames = true}, m_activity);
        edit(*session, [](View& view) {
            view.setFilter(R"(nan > 0 and readable_name ~ "conv")");
            view.setOrder("nan", true);
        });
        QCOMPARE(session->listing().ids().size(), 4);
        COMPARE(session->tensors()->tensor(session->listing().ids().at(0)).name, "classifier/conv2/kernel");
        QCOMPARE(session->troubles().findings.size(), 4);

        edit(*session, [](View& view) { view.place = {.selected = "classifier/logits/kernel", .slice = "0"}; });
        COMPARE(shapeText(session->cursor().slicedShape()), "[3]");
        session->select("classifier/conv1/bias");
        COMPARE(session->view().place.slice, "");
    }
};

TENSORSCOPE_TEST(SessionTest)

} // namespace tensorscope::test

#include "session_test.moc"
