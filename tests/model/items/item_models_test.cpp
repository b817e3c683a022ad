#include "model/items/gallery_model.h"
#include "model/items/inspection_trees.h"
#include "model/items/record_table_model.h"
#include "model/items/result_lists.h"
#include "model/items/tensor_tree.h"
#include "model/items/value_table_model.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/support/sessions.h"

#include <QAbstractItemModelTester>

namespace tensorscope::test {

/// Qt's tester watches each model while its content changes, and fails the test if it breaks a rule.
class ItemModelsTest : public QObject {
    Q_OBJECT

    Activity m_activity;

    /// Asking for a cell is what loads it.
    QString textAt(const QAbstractItemModel& model, int row, int column)
    {
        waitUntilIdle(m_activity);
        model.index(row, column).data();
        waitUntilIdle(m_activity);
        return model.index(row, column).data().toString();
    }

    static QString headings(const QAbstractItemModel& model)
    {
        QStringList all;
        for (int column = 0; column < model.columnCount(); ++column)
            all << model.headerData(column, Qt::Horizontal).toString();
        return all.join(' ');
    }

private Q_SLOTS:
    void theTableFollowsRowsAndColumns()
    {
        const auto session = recordSession({.paths = {fixture("table-plain")}}, m_activity);
        RecordTableModel model(*session, 1);
        const QAbstractItemModelTester tester(&model);
        COMPARE(textAt(model, 7, 2), "row 7");
        COMPARE(headings(model), "# id name score tags");

        session->edit([](View& view) { view.place = {.pinned = {"score", "absent"}, .hidden = {"name"}}; });
        COMPARE(headings(model), "# score id tags");
        QCOMPARE(model.pinnedCount(), 1);
        session->searchColumns("TA");
        COMPARE(headings(model), "# score tags");

        session->edit([](View& view) {
            view.setFilter("id < 9");
            view.setOrder("id", true);
        });
        COMPARE(textAt(model, 0, 1), "2.0");
        QCOMPARE(model.rowCount(), 9);
        QVERIFY(model.itemsAt(model.index(0, 1)) && !model.itemsAt(model.index(0, 0)));
    }

    void theGalleryWrapsItsRows()
    {
        const auto session = recordSession({.paths = {sample("shapes")}, .split = "train", .limit = 10}, m_activity);
        GalleryModel model(*session, 1);
        const QAbstractItemModelTester tester(&model);
        model.setPictures("image/encoded", {40, 30});
        model.setPerRow(4);
        COMPARE(textAt(model, 2, 1), "9");
        QCOMPARE(model.index(2, 1).data(PictureRole).value<QImage>().size(), QSize(40, 30));
        QVERIFY(model.rowCount() == 3 && !model.numberAt(model.index(2, 2)));
        model.setPerRow(3);
        QCOMPARE(model.reveal(9), model.index(3, 0));
    }

    void aListKeepsItsRowsThroughASort()
    {
        const TensorSetPtr tensors = openTensors(fixture("tf1"));
        ListModel model(m_activity);
        const QAbstractItemModelTester tester(&model);
        model.setContent(
            tensorList(tensors, std::make_shared<FiguresResult::Statistics>(tensors->info().tensors.size())));
        QCOMPARE(model.columnCount(), tensorListOrders().size());
        const QPersistentModelIndex held = model.index(0, 0);
        const QString name = held.data().toString();
        model.sort(0, Qt::DescendingOrder);
        waitUntilIdle(m_activity);
        QVERIFY(held.row() > 0 && held.data() == name);
        model.setContent({});
        waitUntilIdle(m_activity);
        QCOMPARE(model.rowCount(), 0);
    }

    void aTreeUnfoldsAndChanges()
    {
        TreeModel model;
        const QAbstractItemModelTester tester(&model);
        model.setRoots(tensorTree(openTensors(sample("run/ckpt-1"))->info()).nodes);
        const int roots = model.rowCount();
        model.insert({}, 0, jsonTree(std::make_shared<const Json>(Json{{"many", Strings(250, "a long item")}})));
        const QModelIndex many = model.index(0, 0);
        model.fetchMore(many);
        COMPARE(model.index(2, 0, many).data().toString(), "200 to 249");
        model.remove(many);
        QCOMPARE(model.rowCount(), roots);
    }

    void valuesFollowTheCursor()
    {
        const auto session = tensorSession({.paths = {fixture("dtypes")}, .place = {.selected = "grid"}}, m_activity);
        ValueTableModel model(session->cursor());
        const QAbstractItemModelTester tester(&model);
        COMPARE(textAt(model, 5, 9), "59.0");
        session->cursor().setSlice("::-1, 2:4");
        COMPARE(textAt(model, 0, 1), "53.0");
        COMPARE(headings(model), "2 3");
        session->cursor().setTensor(nullptr);
        QCOMPARE(model.rowCount(), 0);
    }
};

TENSORSCOPE_TEST(ItemModelsTest)

} // namespace tensorscope::test

#include "item_models_test.moc"
