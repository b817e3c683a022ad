#include "model/items/result_lists.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include "views/tensors/tensor_menus.h"

#include <QHeaderView>

namespace tensorscope {
namespace {

/// A row of figures for each tensor that the view shows. A click on a heading sorts the view itself.
class TensorListPane final : public Pane {
public:
    explicit TensorListPane(TensorSession& session)
        : m_session(session), m_list(new ListView(tr("Tensors"), session.activity()))
    {
        stack(this, {m_list});
        m_list->setSortingEnabled(false);
        m_list->horizontalHeader()->setSortIndicatorShown(true);
        connect(m_list->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TensorListPane::sortBy);
        connect(&session.listing(), &Result::changed, this, &TensorListPane::refresh);
        connect(&session.figures(), &Result::changed, this, &TensorListPane::refresh);
        connect(&session, &TensorSession::currentChanged, this, &TensorListPane::showCurrent);
        connect(m_list, &ListView::chosen, this, [this](TensorId id) {
            m_session.select(m_session.tensors()->tensor(id).name);
            m_session.setSelectedTensors(m_list->selectedItems());
        });
        connect(&m_list->list(), &QAbstractItemModel::modelReset, this, [this] { m_session.setSelectedTensors({}); });
        connect(m_list, &QTableView::activated, this, [this] {
            const TensorCursor& cursor = m_session.cursor();
            const bool canBeDrawn = cursor.hasTensor() && isNumeric(cursor.tensor().dtype);
            m_session.edit([canBeDrawn](View& view) { view.place.tab = canBeDrawn ? "heatmap" : "values"; });
        });
        connect(m_list, &TableView::menuRequested, this, [this](QMenu* menu) {
            if (const TensorCursor& cursor = m_session.cursor(); cursor.hasTensor())
                addTensorEntries(menu, m_session, cursor.tensor().name);
        });
        refresh();
        showCurrent();
    }

    std::string command() const override { return commandFor("stats", m_session.view()).text(); }

private:
    void refresh()
    {
        ListContent content = tensorList(m_session.tensors(), m_session.figures().statistics());
        content.items = m_session.listing().ids();
        m_list->setPlaceholder(m_session.listing().hasAllTensors() ? tr("There are no tensors.")
                                                                   : tr("No tensor matches the filter."));
        m_list->list().setContent(std::move(content));
        showOrder();
    }

    void showOrder()
    {
        const View& view = m_session.view();
        const std::span<const std::string_view> orders = tensorListOrders();
        const auto found = view.sort.empty() ? orders.end() : std::ranges::find(orders, view.sort);
        const QScopedValueRollback showing(m_isShowingOrder, true);
        m_list->horizontalHeader()->setSortIndicator(found == orders.end() ? -1
                                                                           : static_cast<int>(found - orders.begin()),
                                                     view.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
    }

    void sortBy(int column, Qt::SortOrder order)
    {
        if (m_isShowingOrder)
            return;
        const std::string expression(column < 0 ? "" : tensorListOrders()[column]);
        m_session.edit([&](View& view) { view.setOrder(expression, order == Qt::DescendingOrder); });
        showOrder();
    }

    void showCurrent()
    {
        if (const std::optional<TensorId> id = m_session.current()) {
            m_list->showItem(*id);
            m_session.setSelectedTensors(m_list->selectedItems());
        }
    }

    TensorSession& m_session;
    ListView* m_list;
    bool m_isShowingOrder = false;
};

const PaneRegistration<TensorListPane, TensorSession>
    tensorsTensorPane({"tensors", QT_TRANSLATE_NOOP("Pane", "Tensors"), 10, onlyDistribution});

} // namespace

} // namespace tensorscope
