// Times what a user waits for in the window. usage: window_benchmark FOLDER, the folder that tests/benchmarks/run
// fills.
#include "model/io/process.h"
#include "tests/support/driver.h"
#include "views/common/table_view.h"

#include "tests/support/training_files.h"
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

/// Until the window has had nothing to do for a few turns, since painting may start more work.
void timeUntilRest(test::Driver& user, const std::string& title, const std::function<void()>& act)
{
    int quiet = 0;
    timed(title, act, [&] {
        quiet = isIdle(user) ? quiet + 1 : 0;
        return quiet > 3;
    });
}

void timeEdit(test::Driver& user, const std::string& title, const std::function<void(View&)>& change)
{
    timeUntilRest(user, title, [&] { user.window().currentPage()->session().edit(change); });
}

void timeTab(test::Driver& user, const std::string& name, const std::string& tab)
{
    timeEdit(user, name + ": " + tab, [&tab](View& view) { view.place.tab = tab; });
}

void timeQuestions(const Path& folder)
{
    test::Driver user(folder / "table");
    timeEdit(user, "table: groups",
             [](View& view) { view.place = {.tab = "groups", .groupBy = {"id_1"}, .groupFigures = {"dense_1"}}; });
    timeEdit(user, "table: 500,000 groups", [](View& view) { view.place.groupBy = {"row()"}; });
    timeEdit(user, "table: plot", [](View& view) {
        view.place = {.tab = "plot", .plotX = "dense_1", .plotY = "dense_2", .plotColour = "id_0"};
    });
    timeEdit(user, "table: predictors", [](View& view) { view.place = {.tab = "predictors", .target = "id_0"}; });
    timeEdit(user, "table: split by", [](View& view) { view.place = {.selected = "dense_1", .splitBy = "id_0"}; });
    user.open(folder / "pictures", {.view = "viewer"});
    timeUntilRest(user, "pictures: next in the viewer", [&] { QTest::keyClick(&user.get("Viewer"), Qt::Key_Right); });
    timeUntilRest(user, "pictures: mark", [&] { user.get<QToolButton>("Mark").click(); });
}

void timeContents(const Path& folder)
{
    test::Driver user(folder / "episodes");
    timeTab(user, "episodes", "player");
    const QSlider& step = user.get<QSlider>("Step");
    for (const int rate : {30, 240}) {
        user.get<QSpinBox>("Steps a second").setValue(rate);
        timed(
            fmt::format("episodes: play 1,000 steps at {} a second", rate),
            [&] { user.get<QToolButton>("Play").click(); }, [&] { return step.value() == step.maximum(); });
        QTest::qWait(50);
    }
    timeEdit(user, "episodes: a row for each step", [](View& view) {
        view.hasRowsOfSteps = true;
        view.place.tab = "table";
    });
    user.open(folder / "tokens");
    timeTab(user, "tokens", "tokens");
    user.open(folder / "embeddings");
    timeTab(user, "embeddings", "plot");
    timeTab(user, "embeddings", "neighbours");
}

void timeWholeModel(const Path& folder)
{
    test::Driver user(folder / "model_a", {.name = "layer_0/up/kernel"});
    timeTab(user, "model_a", "layers");
    timeTab(user, "model_a", "health");
    timeEdit(user, "model_a: neighbours",
             [](View& view) { view.place = {.tab = "neighbours", .selected = "embedding"}; });
    user.get<QLineEdit>("Row or token").setText("7");
    timeUntilRest(user, "model_a: those of a row", [&] { QTest::keyClick(&user.get("Row or token"), Qt::Key_Return); });
    timeUntilRest(user, "model_a: compare",
                  [&] { user.window().currentPage()->compareWith({.paths = {fullPath(folder / "model_b")}}); });
    timeEdit(user, "model_a: a tolerance", [](View& view) { view.comparison.tolerance = 0.01; });
    user.open(folder / "saves", {.view = "details"});
    timeTab(user, "saves", "map");
    user.open(folder / "convolution");
    timeTab(user, "convolution", "filters");
}

void timeLog(const Path& path)
{
    const test::Scratch scratch; // It is written to.
    std::filesystem::copy(path, scratch.path(), std::filesystem::copy_options::recursive);
    test::Driver user;
    timed(
        "long_log: open, to its curves", [&] { user.window().open({{scratch.path()}}); },
        [&] { return user.find("loss") != nullptr; });
    user.settle();
    QWidget& chart = user.get("loss");
    timeUntilRest(user, "long_log: smooth", [&] { user.get<QSlider>("Smoothing").setValue(70); });
    timeUntilRest(user, "long_log: zoom", [&] { QTest::keyClick(&chart, Qt::Key_Plus); });
    timeUntilRest(user, "long_log: move the cursor", [&] { QTest::keyClick(&chart, Qt::Key_Left); });
    test::appendToLog(scratch / "run_0", test::numberEvent(500'000, "loss", 1));
    for (QAction* action : user.window().findChildren<QAction*>()) {
        if (action->text().remove('&') == "Follow Changes")
            timeUntilRest(user, "long_log: follow a new event", [action] { action->trigger(); });
    }
    for (const char* tab : {"histograms", "media", "hparams"})
        timeTab(user, "long_log", tab);
}

void timeTensors(const Path& path)
{
    const std::string name = path.filename();
    test::Driver user;
    const auto atRest = [&] { return isIdle(user); };
    timed(name + ": list", [&] { user.window().open({{path}}); }, [&] { return showsRows(user, "Tensors"); });
    timed(name + ": statistics and checks", [] {}, atRest);
    timeTab(user, name, "heatmap");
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
    timeQuestions(folder);
    timeContents(folder);
    timeWholeModel(folder);
    timeLog(folder / "long_log");
    Job::waitForAll();
}
