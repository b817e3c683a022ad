#include "model/items/result_lists.h"
#include "tests/support/driver.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "views/common/list_view.h"

namespace tensorscope::test {

/// After random edits, the command that the window shows must do what the window does.
class CommandWindowTest : public QObject {
    Q_OBJECT

    Chance m_chance{14};
    Scratch m_scratch;
    int m_outputs = 0;

    void writeRecords(const std::string& name, int count)
    {
        Strings payloads;
        for (int i = 0; i < count; ++i) {
            std::map<std::string, FeatureValues> features = {
                {"id", Integers{i % 37}},
                {"kind", Integers(1 + m_chance.below(2), m_chance.between(0, 3))},
                {"odd, `name`", Strings{m_chance.pick({"=1+1", "it's", "", "-x"})}},
                {"raw", Strings{m_chance.bytes(4)}},
                {"score", Floats{m_chance.oneIn(15) ? NAN : static_cast<float>(m_chance.below(9))}}};
            if (m_chance.oneIn(20))
                features.erase("score");
            payloads.push_back(example(features));
        }
        m_scratch.write(name, framed(payloads));
    }

    Outcome run(const QString& command)
    {
        m_scratch.write("command.sh", command.toStdString());
        return shell("bash command.sh", m_scratch.path());
    }

    void editRecords(Driver& user)
    {
        Session& session = user.window().currentPage()->session();
        session.select(m_chance.pick({"id", "kind", "odd, `name`", "raw", "score"}));
        const QString column = user.window().currentPage()->selectedPart().first;
        switch (m_chance.below(9)) {
        case 0:
        case 1:
            return user.enter("Filter", m_chance.pick<QString>({"", "score > 3 or id < 5", R"(kind != "cat")",
                                                                R"(not finding("nan"))", "max(raw) > 200",
                                                                "`odd, ``name``` ~ \"'\""}));
        case 2:
        case 3:
            return user.trigger(
                {"Data", column, "Sort",
                 m_chance.pick<QString>({"As Stored", "Least First", "Greatest First", "Longest First"})});
        case 4:
            session.select("kind");
            user.trigger({"Data", "kind", m_chance.pick<QString>({"Load Label Names", "Load Vocabulary"})});
            return user.pickFile(m_scratch / "names.txt");
        case 5:
            session.select("raw");
            user.trigger({"Data", "raw", "View As", "Other Array"});
            user.enter("Shape", m_chance.pick<QString>({"2, 2", "-1"}), false);
            return user.press("OK");
        case 6:
            if (user.get<QTableView>("Records").model()->columnCount() > 3 && user.rowCount("Records") > 0)
                user.rightClick("Records", "|", user.get<QTableView>("Records").model()->columnCount() - 1,
                                {m_chance.pick<QString>({"in Column", "Hide Column"})});
            return;
        case 7: return user.trigger({"Go", "Back"});
        default:
            session.edit(
                [this](View& view) { view.limit = m_chance.pick<std::optional<std::uint64_t>>({std::nullopt, 25}); });
            return user.settle();
        }
    }

    void selectSomeRows(QTableView& table)
    {
        for (int i = 0; i < 4 && table.model()->rowCount() > 0; ++i)
            table.selectionModel()->select(
                table.model()->index(static_cast<int>(m_chance.below(table.model()->rowCount())), 0),
                QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }

    void chooseAtRandom(QComboBox& box) { box.setCurrentIndex(static_cast<int>(m_chance.below(box.count()))); }

    void compareExport(Driver& user, std::initializer_list<const char*> suffixes)
    {
        user.trigger({"File", "Export"});
        if (m_chance.oneIn(2))
            chooseAtRandom(user.get<QComboBox>("What to export"));
        for (QCheckBox* box : QApplication::activeModalWidget()->findChildren<QCheckBox*>()) {
            if (m_chance.oneIn(3) && box->isEnabled())
                box->toggle();
        }
        const Path output = m_scratch / fmt::format("out/{}{}", m_outputs++, m_chance.pick(suffixes));
        user.enter("Output", asText(output), false);
        const QString command = user.text("Command");
        user.press("Export");
        if (user.find("Preview"))
            user.press("Close");
        const std::optional<std::string> fromWindow =
            std::filesystem::exists(output) ? std::optional(contentOf(output)) : std::nullopt;
        std::filesystem::remove(output);
        const Outcome outcome = run(command);
        QVERIFY2(fromWindow ? outcome.status == 0 && contentOf(output) == fromWindow : outcome.status == 2,
                 qPrintable(command + '\n' + asText(outcome.messages)));
        m_written += fromWindow ? 1 : 0;
    }

    /// The rows on screen, and the same lines picked from a plain listing of all records.
    void compareTable(Driver& user)
    {
        const QString command = user.copyCommand();
        View unselected = user.window().currentPage()->view();
        copyParts({}, {ViewPart::Selection, ViewPart::Order}, unselected);
        const QAbstractItemModel& model = *user.get<QTableView>("Records").model();
        for (int column = 1; column < model.columnCount(); ++column)
            unselected.columns.push_back(model.headerData(column, Qt::Horizontal).toString().toStdString());
        const QStringList all =
            asText(run(asText(CommandLine("cat").addView(unselected, selectingParts).text())).output).split('\n');
        QString expected;
        for (int row = 0; row < model.rowCount(); ++row)
            expected += all.at(model.index(row, 0).data().toInt()) + '\n';
        QVERIFY2(asText(run(command).output) == expected, qPrintable(command));
    }

    static QStringList columnOf(Driver& user, const QString& list, int column)
    {
        QStringList cells;
        const QAbstractItemModel& model = *user.get<QTableView>(list).model();
        for (int row = 0; row < model.rowCount(); ++row)
            cells << model.index(row, column).data().toString();
        return cells;
    }

    QStringList printedBy(Driver& user, const char* list, const char* key)
    {
        QStringList values;
        const Json json = run(user.copyCommand() + " --json").json();
        for (const Json& item : json.at(list))
            values << asText(item.value(item.contains(key) ? key : "name", ""));
        return values;
    }

    void compareProblems(Driver& user)
    {
        user.showTab("Problems");
        if (m_chance.oneIn(4) && user.rowCount("Problems") > 1)
            user.rightClick("Problems", "|", 2, {"Ignore This Finding"});
        QCOMPARE(columnOf(user, "Problems", 2), printedBy(user, "findings", "message"));
    }

    int m_written = 0;

private Q_SLOTS:
    void initTestCase()
    {
        writeRecords("data/train.tfrecord", 90);
        writeRecords("data/test.tfrecord", 30);
        m_scratch.write("names.txt", "cat\ndog\nowl\n");
        std::filesystem::create_directory(m_scratch / "out");
    }

    void ofRecords()
    {
        Driver user(m_scratch / "data");
        user.trigger({"Data", "Compare With", "test"});
        for (int round = 0; round < 16 && !QTest::currentTestFailed(); ++round) {
            for (int edits = 0; edits < 2; ++edits) {
                user.showTab("Table");
                editRecords(user);
            }
            user.showTab("Table");
            compareTable(user);
            if (m_chance.oneIn(3))
                selectSomeRows(user.get<QTableView>("Records"));
            compareExport(user, {".csv", ".jsonl", ".tfrecord", ".tfrecord.gz", ".npz"});
            compareProblems(user);
            user.trigger({"Data", "Compare With", "test"});
            if (m_chance.oneIn(2) && !user.window().currentPage()->view().where.empty())
                user.press("Filter B too");
            QCOMPARE(columnOf(user, "Changes", 0), printedBy(user, "columns", "name"));
            VERIFY_CONTAINS(user.text("Comparison verdict"),
                            asText(run(user.copyCommand() + " | tail -1").output).trimmed());
        }
        QVERIFY(m_written > 11);
    }

    void ofTensors()
    {
        m_written = 0;
        Driver user(sample("run/ckpt-8"));
        for (int round = 0; round < 8 && !QTest::currentTestFailed(); ++round) {
            user.showTab("Tensors");
            user.enter("Filter", m_chance.pick<QString>({"", "kernel", "nan > 10", "values < 100 or max > 1"}));
            auto& list = user.get<QTableView>("Tensors");
            list.horizontalHeader()->setSortIndicator(m_chance.pick({0, 1, 2, 3, 4, 6, 9, 13}),
                                                      m_chance.pick({Qt::AscendingOrder, Qt::DescendingOrder}));
            user.settle();
            QStringList keys;
            for (const std::size_t id : static_cast<ListView&>(list).list().content().items)
                keys << asText(user.window().currentPage()->parts()[id].second);
            QCOMPARE(keys, printedBy(user, "tensors", "name"));
            if (m_chance.oneIn(3))
                selectSomeRows(list);
            compareExport(user, {".safetensors", ".npz", ".jsonl"});
            compareProblems(user);
            user.window().currentPage()->compareWith({.paths = {sample("run/ckpt-7")}});
            user.settle();
            QCOMPARE(columnOf(user, "Changes", 0), printedBy(user, "tensors", "readable_name"));
        }
        QVERIFY(m_written > 5);
    }
};

TENSORSCOPE_TEST(CommandWindowTest)

} // namespace tensorscope::test

#include "command_window_test.moc"
