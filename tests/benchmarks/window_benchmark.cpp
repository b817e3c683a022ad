// Times what a user waits for in the window. usage: window_benchmark FOLDER, the folder that tests/benchmarks/run
// fills.
#include "model/io/process.h"
#include "tests/support/driver.h"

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

void timeBrowsing(test::Driver& user)
{
    const auto isIdle = [&] { return user.window().activity().isIdle(); };
    const auto paint = [&] { user.window().repaint(); };
    timed(
        "table: select all",
        [&] {
            user.get<QTableView>("Records").selectAll();
            paint();
        },
        isIdle);
    timed(
        "table: filter",
        [&] {
            user.window().currentPage()->goTo({.filter = "dense_1 > 0"});
            paint();
        },
        isIdle);
    QMenu menu;
    user.window().currentPage()->addMenuEntries(&menu, "dense_1");
    for (QAction* action : menu.findChildren<QAction*>()) {
        if (action->text() == "Greatest First")
            timed("table: sort the hits", [action] { action->trigger(); }, isIdle);
    }
}

void timeRecords(const Path& path)
{
    const std::string name = path.filename();
    for (const std::string visit : {"", ", opened again"}) {
        test::Driver user;
        const auto isIdle = [&] { return user.window().activity().isIdle(); };
        timed(
            name + visit + ": first rows", [&] { user.window().open({test::asText(path)}); },
            [&] { return showsRows(user, "Records"); });
        timed(
            name + visit + ": all counted", [] {},
            [&] { return !user.window().currentPage()->status().contains("so far"); });
        if (!visit.empty())
            return timed(name + ": cancel", [&] { user.window().activity().stopTitledJobs(); }, isIdle);
        timed(name + ": statistics and checks", [] {}, isIdle);
        const QString last =
            QString::number(std::stoull(user.window().currentPage()->status().remove(',').toStdString()) * 9 / 10);
        const auto goThere = [&] {
            user.get<QLineEdit>("Go to record").setText(last);
            QTest::keyClick(&user.get("Go to record"), Qt::Key_Return);
        };
        timed(name + ": go to a far record", goThere,
              [&] { return isIdle() && user.text("Record title").remove(',').contains(last); });
        if (name == "table")
            timeBrowsing(user);
    }
}

void timeTensors(const Path& path)
{
    const std::string name = path.filename();
    test::Driver user;
    const auto isIdle = [&] { return user.window().activity().isIdle(); };
    timed(
        name + ": list", [&] { user.window().open({test::asText(path)}); }, [&] { return showsRows(user, "Tensors"); });
    timed(name + ": statistics and checks", [] {}, isIdle);
    timed(
        name + ": heatmap",
        [&] {
            user.window().currentPage()->goTo({.view = "heatmap"});
            QCoreApplication::processEvents();
        },
        isIdle);
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    const Path folder = argc > 1 ? argv[1] : ".";
    fmt::print("| In the window | Wait | Longest stall |\n|---|--:|--:|\n");
    for (const char* name : {"table", "table_gzip", "pictures"})
        timeRecords(folder / name);
    for (const char* name : {"model_a", "many_tensors"})
        timeTensors(folder / name);
    Job::waitForAll();
}
