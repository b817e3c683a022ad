#include "model/view/view_file.h"
#include "tests/support/driver.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "views/common/theme.h"

#include <QSettings>
#include <QToolButton>

namespace tensorscope::test {

/// Views in the real window: remembered, saved, moved and opened again.
class ViewWindowTest : public QObject {
    Q_OBJECT

    static Path storedFixture(const std::string& name) { return projectFile("tests/fixtures/stored/version-1") / name; }

    static void copySample(const std::string& name, const Path& folder)
    {
        std::filesystem::create_directories(folder);
        std::filesystem::copy(sample(name), folder / name, std::filesystem::copy_options::recursive);
    }

    /// One change of each kind, on the shapes.
    static void setUpEverything(Driver& user, const Path& data)
    {
        user.rightClick("Records", "train_0000", 2, {"Pin Column"});
        user.trigger({"Go", "To Column"});
        user.enter("Name", "class/label");
        user.trigger({"Data", "class/label", "Load Label Names"});
        user.pickFile(data / "label_map.pbtxt");
        user.trigger({"Data", "class/label", "Sort", "Longest First"});
        user.enter("Filter", R"(image/object/class/label == "circle")");
        user.showTab("Problems");
        user.rightClick("Problems", "inverted", 2, {"Ignore This Finding"});
        user.trigger({"Data", "Compare With", "validation"});
    }

    static QStringList screens(Driver& user)
    {
        QStringList all = {user.text("Filter"), user.text("Comparison verdict"), user.text("Changes")};
        user.showTab("Problems");
        all << user.text("Problems") << user.text("Problems state");
        user.showTab("Table");
        all << user.text("Pinned columns") << user.text("Histogram");
        user.showTab("Compare");
        return all;
    }

private Q_SLOTS:
    void comesBackWhereItWasLeft()
    {
        const Scratch memory;
        QStringList before;
        {
            Driver user(Restarted{memory.path()});
            user.open(sample("run"));
            user.clickRow("Sources", "ckpt-3");
            user.open(sample("shapes"));
            setUpEverything(user, sample("shapes"));
            before = screens(user);
            QVERIFY(!before.join("").contains("inverted") && before.join("").contains("1 finding ignored"));
        }
        {
            Driver user(Restarted{memory.path()});
            user.window().resume();
            user.settle();
            QCOMPARE(screens(user), before);
            QVERIFY(user.find("Remembered filter") && !user.find("Notice"));
            user.press("Clear Filter");
            QVERIFY(user.text("Filter").isEmpty() && !user.find("Remembered filter"));
            user.trigger({"File", "Close"});
        }
        Driver user(Restarted{memory.path()});
        user.window().resume();
        user.settle();
        QVERIFY(!user.text("Sources").contains("shapes"));
        VERIFY_CONTAINS(user.text("Sources"), "ckpt-3");
        user.open(sample("shapes"));
        QVERIFY(user.text("Filter").isEmpty() && user.find("Changes"));
    }

    void aSourceIsRememberedHoweverItIsReached()
    {
        const Scratch memory;
        {
            Driver user(Restarted{memory.path()});
            user.open(sample("run"));
            user.clickRow("Sources", "ckpt-3");
            user.enter("Filter", "max > 0.5");
            user.open(sample("shapes"));
            user.clickRow("Sources", "validation");
            user.enter("Filter", "row() < 7");
        }
        Driver user(Restarted{memory.path()});
        user.open(sample("run/ckpt-3"));
        COMPARE(user.text("Filter"), "max > 0.5");
        user.open(sample("run/../shapes"));
        COMPARE(user.text("Filter hits"), "7 of 60");
        user.clickRow("Sources", "train");
        COMPARE(user.text("Filter"), "");
    }

    void aViewIsKeptBeforeTheWindowCloses()
    {
        const Scratch memory;
        Driver first(Restarted{memory.path()});
        first.open(fixture("table-plain"), {.name = "score"});
        Driver second(Restarted{memory.path()});
        second.open(fixture("table-plain"), {.name = "score"});
        first.enter("Filter", "id < 5");
        second.trigger({"Data", "score", "Sort", "Greatest First"});
        RememberedState::Warnings warnings;
        const auto remembered = [&] {
            return RememberedState(memory.path())
                .recall({.paths = {fixture("table-plain")}}, warnings)
                .value_or(View());
        };
        QTRY_VERIFY(remembered().where == "id < 5" && remembered().sort == "score");
    }

    void reloadingKeepsWhatAnotherWindowChanged()
    {
        const Scratch memory;
        {
            Driver first(Restarted{memory.path()});
            first.open(fixture("table-plain"));
            {
                Driver second(Restarted{memory.path()});
                second.open(fixture("table-plain"));
                second.enter("Filter", "id < 5");
            }
            first.trigger({"File", "Reload"});
        }
        Driver user(Restarted{memory.path()});
        user.open(fixture("table-plain"));
        COMPARE(user.text("Filter"), "id < 5");
    }

    void namesOnAShareThatIsAwayComeBackWithIt()
    {
        const Scratch scratch;
        std::filesystem::create_directory(scratch / "share");
        const Path names = scratch.write("share/names.txt", "zero\none\n");
        const View address{.paths = {fixture("table-plain")}};
        View named = address;
        named.labels = {{"id", names}};
        RememberedState(scratch / "memory").remember(address, named);
        const auto remembersNamesAfterAVisit = [&] {
            Driver(Restarted{scratch / "memory"}).open(fixture("table-plain"));
            RememberedState::Warnings warnings;
            return !RememberedState(scratch / "memory").recall(address, warnings).value_or(View()).labels.empty();
        };
        std::filesystem::rename(scratch / "share", scratch / "away");
        QVERIFY(remembersNamesAfterAVisit());
        std::filesystem::rename(scratch / "away", scratch / "share");
        std::filesystem::rename(names, scratch / "share/other.txt");
        QVERIFY(!remembersNamesAfterAVisit());
    }

    void theCommandHasTheSliceOnScreenOfATransposedTensor()
    {
        const Scratch scratch;
        const std::string whole = fmt::format("{} --tensor classifier/conv1/kernel", sample("run/ckpt-7").string());
        QCOMPARE(shell(fmt::format("tscope view {} --transpose '*kernel=3,2,0,1' --transpose '*kernel=1,0' -o v.tsview",
                                   whole),
                       scratch.path())
                     .status,
                 0);
        Driver user(scratch / "v.tsview", {.view = "values"});
        user.enter("Slice", "5, ::-1, 0, 1:");
        const Path command = scratch.write("command", user.copyCommand().toStdString());
        COMPARE(shell("bash " + command.string(), scratch.path()).output,
                shell(fmt::format("tscope cat {} --slice '0,1:,::-1,5' --transpose '*=1,0'", whole), scratch.path())
                    .output);
    }

    void whatNoLongerFitsIsDroppedWithANotice()
    {
        const Scratch scratch;
        const Path data = scratch.write("data", contentOf(fixture("table-plain")));
        {
            Driver user(Restarted{scratch / "memory"});
            user.open(data, {.name = "id"});
            user.trigger({"Data", "id", "Sort", "Greatest First"});
            user.enter("Filter", "score > 3");
        }
        scratch.write("data", framed({example({{"id", Integers{1}}}), example({{"id", Integers{2}}})}));
        Driver user(Restarted{scratch / "memory"});
        user.open(data);
        VERIFY_CONTAINS(user.text("Notice"), "score > 3");
        COMPARE(user.text("Filter"), "");
        COMPARE(user.text("Records"), "1|2\n0|1");
    }

    void memoryThatCannotBeWrittenIsToldOnce()
    {
        const Scratch scratch;
        Driver user(Restarted{scratch.write("file", "") / "memory"});
        user.open(fixture("table-plain"));
        QTRY_VERIFY(user.find("Notice"));
        VERIFY_CONTAINS(user.text("Notice"), "cannot be remembered");
        user.press("Dismiss");
        user.enter("Filter", "id < 5");
        QTest::qWait(400);
        QVERIFY(user.rowCount("Records") == 5 && !user.find("Notice"));
    }

    void aScreenshotNeitherRecallsNorRemembers()
    {
        const Scratch scratch;
        const std::string command =
            fmt::format("XDG_STATE_HOME=$PWD/state tensorscope {} --screenshot ", fixture("table-plain").string());
        QCOMPARE(shell(command + "first.png", scratch.path()).status, 0);
        COMPARE(scratch.names(), Strings{"first.png"});
        RememberedState(scratch / "state/tensorscope")
            .remember({}, {.paths = {fixture("table-plain")}, .where = "id < 5"});
        QCOMPARE(shell(command + "second.png", scratch.path()).status, 0);
        QVERIFY(contentOf(scratch / "first.png") == contentOf(scratch / "second.png"));
        COMPARE(
            shell("XDG_STATE_HOME=$PWD/state tscope count " + fixture("table-plain").string(), scratch.path()).output,
            "100\n");
    }

    void aSavedViewMovesWithItsData()
    {
        const Scratch scratch;
        copySample("shapes", scratch / "mine");
        QStringList before;
        {
            Driver user(scratch / "mine/shapes");
            setUpEverything(user, scratch / "mine/shapes");
            before = screens(user);
            user.trigger({"File", "Save View"});
            user.pickFile(scratch / "mine/circles");
        }
        std::filesystem::rename(scratch / "mine", scratch / "theirs [1]");
        Driver colleague(scratch / "theirs [1]/circles.tsview");
        QCOMPARE(screens(colleague), before);
        QVERIFY(!colleague.find("Notice") && !colleague.find("Remembered filter"));
        VERIFY_CONTAINS(shell("tscope diff */circles.tsview", scratch.path()).output,
                        before[1].section('.', 0, 0).toStdString());
    }

    void eachOptionOfAViewIsInSightAndCanBeRemoved()
    {
        const Scratch scratch;
        const View view{
            .paths = {fixture("table-plain")}, .sort = "id", .isDescending = true, .limit = 2, .columns = {"name"}};
        Driver user(scratch.write("v.tsview", viewText(view, std::nullopt)));
        COMPARE(user.text("Records"), "99|row 99\n98|row 98");
        QCOMPARE(user.find("View options")->findChildren<QToolButton*>().size(), 4);
        user.press("sort: id");
        COMPARE(user.text("Records"), "0|row 0\n1|row 1");
        QVERIFY(!user.find("Remove descending"));
        user.trigger({"View", "Show as Stored"});
        QVERIFY(user.rowCount("Records") == 100 && !user.find("View options"));
        user.trigger({"Go", "Back"});
        user.trigger({"Go", "Back"});
        COMPARE(user.text("Records"), "99|row 99\n98|row 98");
    }

    void aFilterThatTheTypesRefuseStaysInTheBarAndOutOfTheView()
    {
        Driver user(fixture("table-plain"), {.filter = "id < 5"});
        user.enter("Filter", R"(id == "5")");
        VERIFY_CONTAINS(user.text("Filter mistake"), "number");
        COMPARE(user.text("Filter"), R"(id == "5")");
        QCOMPARE(user.rowCount("Records"), 5);
        VERIFY_CONTAINS(user.copyCommand(), "'id < 5'");
    }

    void problemsAreThoseOfTheFilterButNotOfAClickedFinding()
    {
        Driver user(sample("shapes"), {.view = "problems", .filter = "row() < 110"});
        QCOMPARE(user.rowCount("Problems"), 2);
        user.clickRow("Problems", "outside");
        COMPARE(user.text("Filter hits"), "1 of 240");
        user.showTab("Problems");
        QCOMPARE(user.rowCount("Problems"), 2);
        VERIFY_CONTAINS(user.copyCommand(), "--where 'row() < 110'");
        user.enter("Filter", "");
        QCOMPARE(user.rowCount("Problems"), 5);
    }

    void viewsOfVersionOneOpenWhole()
    {
        const Scratch scratch;
        for (const char* name : {"shapes", "run"})
            copySample(name, scratch.path());
        Driver user(scratch.write("records.tsview", contentOf(storedFixture("records.tsview"))));
        COMPARE(user.text("Filter hits"), "150 of 240");
        COMPARE(user.text("Record title"), "Record 17");
        QVERIFY(user.window().currentPage()->view() == readView(scratch / "records.tsview", Progress()));
        user.open(scratch.write("tensors.tsview", contentOf(storedFixture("tensors.tsview"))));
        QVERIFY(user.window().currentPage()->view() == readView(scratch / "tensors.tsview", Progress()));
        QCOMPARE(user.rowCount("Values"), 2);
        user.showTab("Steps");
        QCOMPARE(user.rowCount("Saves"), 9);
        QVERIFY(!user.find("Notice"));
    }

    void aSessionOfVersionOneOpensWhole()
    {
        const Scratch memory;
        memory.write("session.json", asText(contentOf(storedFixture("session.json")))
                                         .replace("SAMPLES", asText(sample("run").parent_path()))
                                         .toStdString());
        Driver user(Restarted{memory.path()});
        user.window().resume();
        user.settle();
        VERIFY_CONTAINS(user.text("Status"), "240 records");
        VERIFY_CONTAINS(user.text("Sources"), "ckpt-9");
    }

    void settingsOfVersionOneStillApply()
    {
        const Scratch scratch;
        const QString usual = QFileInfo(QSettings().fileName()).dir().filePath("..");
        const auto restore = qScopeGuard([&usual] {
            QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, usual);
            applyTheme(Theme::System);
        });
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, asText(scratch.path()));
        scratch.write(QSettings().fileName().toStdString(), contentOf(storedFixture("tensorscope.conf")));

        Driver user;
        QVERIFY(user.window().palette().base().color().lightness() < 128);
        QVERIFY(user.find("/data/shapes"));
        user.open(sample("shapes"), {.view = "gallery"});
        QVERIFY(user.get<QCheckBox>("Log scale").isChecked() && !user.find("Record"));
        QCOMPARE(user.get<QSlider>("Picture size").value(), 176);
        QTest::keyClick(&user.get("Filter"), Qt::Key_Down);
        COMPARE(qobject_cast<QMenu*>(QApplication::activePopupWidget())->actions().at(0)->text(), "row() < 100");
        QApplication::activePopupWidget()->close();
        user.trigger({"File", "Export"});
        VERIFY_CONTAINS(user.text("Output"), "/data/exports/");
    }
};

TENSORSCOPE_TEST(ViewWindowTest)

} // namespace tensorscope::test

#include "view_window_test.moc"
