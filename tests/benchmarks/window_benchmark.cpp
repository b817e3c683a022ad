// Times what a user waits for in the window. usage: window_benchmark FOLDER, the folder that tests/benchmarks/run
// fills.
#include "model/io/process.h"
#include "tests/support/driver.h"
#include "views/common/table_view.h"

#include <QTest>

using namespace tensorscope;

namespace {

/// Runs events until `isDone`, and prints how long that took and the longest time for which no event could be handled.
void timed(const std::string& title, const std::function<void()>& act, const std::function<bool()>& isDone)
{
    QElapsedTimer whole;
    QElapsedTimer turn;
    whole.start();
    turn.start();
    act();
    qint64 stall = turn.restart();
    while (!isDone() && whole.elapsed() < 600'000) {
        QCoreApplication::processEvents();
        stall = std::max(stall, turn.elapsed());
        QThread::usleep(300);
        turn.restart();
    }
    fmt::print("| {} | {} ms | {} ms |\n", title, whole.elapsed(), stall);
}

bool showsRows(test::Driver& user, const QString& name)
{
    const auto* view = user.find<QAbstractItemView>(name);
    return view && !view->model()->index(0, 1).data().toString().isEmpty();
}

bool isIdle(test::Driver& user)
{
    return user.window().activity().isIdle();
}

void timeClosing(const std::string& name, test::Driver& user)
{
    timed(
        name + ": close", [&] { QTest::keyClick(&user.window(), Qt::Key_W, Qt::ControlModifier); },
        [&] { return !user.window().currentPage(); });
}

/// What a process of its own does, for timeStart().
void paintFirstRows(const QString& path)
{
    MainWindow window(std::nullopt);
    window.open({{path.toStdString()}});
    window.show();
    const auto hasRows = [](const TableView* view) {
        return view->isVisible() && !view->model()->index(0, 1).data().isNull();
    };
    while (std::ranges::none_of(window.findChildren<TableView*>(), hasRows))
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    window.repaint();
    std::_Exit(0);
}

void timeStart(const Path& path)
{
    QElapsedTimer clock;
    clock.start();
    QProcess::execute(QCoreApplication::applicationFilePath(), {"--first-rows", test::asText(path)});
    fmt::print("| {}: start the program, to first rows painted | {} ms | |\n", path.filename().string(),
               clock.elapsed());
}

void timeBrowsing(test::Driver& user)
{
    const auto atRest = [&] { return isIdle(user); };
    const auto paint = [&] { user.window().repaint(); };
    timed(
        "table: select all",
        [&] {
            user.get<QTableView>("Records").selectAll();
            paint();
        },
        atRest);
    timed(
        "table: filter",
        [&] {
            user.window().currentPage()->session().edit([](View& view) { view.setFilter("dense_1 > 0"); });
            paint();
        },
        atRest);
    QMenu menu;
    user.window().currentPage()->addMenuEntries(&menu, "dense_1");
    for (QAction* action : menu.findChildren<QAction*>()) {
        if (action->text() == "Greatest First")
            timed("table: sort the hits", [action] { action->trigger(); }, atRest);
    }
}

void timeGallery(test::Driver& user)
{
    user.showTab("Gallery");
    QScrollBar& bar = *user.get<QTableView>("Gallery").verticalScrollBar();
    int steps = 0;
    QTimer wheel;
    wheel.callOnTimeout([&] { ++steps < 120 ? bar.setValue(bar.value() + 150) : wheel.stop(); });
    timed(
        "pictures: scroll the gallery for 2 s", [&] { wheel.start(16); },
        [&] { return !wheel.isActive() && isIdle(user); });
}

void timeRecords(const Path& path)
{
    const std::string name = path.filename();
    test::Driver user;
    const auto isCounted = [&] {
        return user.window().currentPage() && !user.window().currentPage()->status().contains("so far");
    };
    const auto atRest = [&] { return isIdle(user); };
    const auto open = [&] { user.window().open({{path}}); };
    timed(name + ": open and count", open, isCounted);
    timed(name + ": statistics and checks", [] {}, atRest);
    const QString last =
        QString::number(std::stoull(user.window().currentPage()->status().remove(',').toStdString()) * 9 / 10);
    const auto goThere = [&] {
        user.get<QLineEdit>("Go to record").setText(last);
        QTest::keyClick(&user.get("Go to record"), Qt::Key_Return);
    };
    timed(name + ": go to a far record", goThere,
          [&] { return atRest() && user.text("Record title").remove(',').contains(last); });
    if (name == "table")
        timeBrowsing(user);
    if (name == "pictures")
        timeGallery(user);
    timeClosing(name, user);
    timed(name + ": open and count again", open, isCounted);
    QTest::qWait(80); // Well into the statistics.
    QElapsedTimer clock;
    clock.start();
    user.window().activity().stopTitledJobs();
    Job::waitForAll();
    fmt::print("| {}: cancel, until every thread has stopped | {} ms | |\n", name, clock.elapsed());
}

void timeTensors(const Path& path)
{
    const std::string name = path.filename();
    test::Driver user;
    const auto atRest = [&] { return isIdle(user); };
    timed(name + ": list", [&] { user.window().open({{path}}); }, [&] { return showsRows(user, "Tensors"); });
    timed(name + ": statistics and checks", [] {}, atRest);
    timed(
        name + ": heatmap",
        [&] {
            user.window().currentPage()->session().edit([](View& view) { view.place.tab = "heatmap"; });
            QCoreApplication::processEvents();
        },
        atRest);
    timeClosing(name, user);
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    if (argc == 3)
        paintFirstRows(argv[2]);
    const Path folder = argc > 1 ? argv[1] : ".";
    fmt::print("| In the window | Wait | Longest stall |\n|---|--:|--:|\n");
    for (const char* name : {"table", "table_gzip", "pictures", "tables", "model_a"})
        timeStart(folder / name);
    for (const char* name : {"table", "table_gzip", "pictures", "tables"})
        timeRecords(folder / name);
    for (const char* name : {"model_a", "many_tensors"})
        timeTensors(folder / name);
    Job::waitForAll();
}
