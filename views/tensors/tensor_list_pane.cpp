#include "model/items/result_lists.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include "views/tensors/tensor_menus.h"

#include "model/items/model_lists.h"
#include <QCheckBox>
#include <QHeaderView>
#include <absl/container/flat_hash_set.h>

namespace tensorscope {
namespace {

/// A row of figures for each tensor that the view shows, or for each family of them. A click on a heading sorts the
/// view itself.
class TensorListPane final : public Pane {
public:
    explicit TensorListPane(TensorSession& session)
        : m_session(session), m_list(new ListView(tr("Tensors"), session.activity()))
    {
        m_totals->setAccessibleName(tr("Totals"));
        m_folds->setChecked(true);
        m_folds->setToolTip(tr("One row for the tensors whose names differ only in a layer number"));
        stack(this, {row({Stretched{m_totals}, m_folds}), Stretched{m_list}});
        m_list->setSortingEnabled(false);
        m_list->setTextElideMode(Qt::ElideMiddle);
        m_list->horizontalHeader()->setSortIndicatorShown(true);
        connect(m_list->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TensorListPane::sortBy);
        connect(&session.folding(), &Result::changed, this, &TensorListPane::refresh);
        connect(&session.folding(), &FoldingResult::tiesFound, this, &TensorListPane::showTotals);
        connect(&session.figures(), &Result::changed, this, &TensorListPane::refresh);
        connect(m_folds, &QCheckBox::toggled, this, &TensorListPane::refresh);
        connect(&session, &TensorSession::currentChanged, this, &TensorListPane::showCurrent);
        connect(m_list, &ListView::chosen, this, &TensorListPane::choose);
        connect(&m_list->list(), &QAbstractItemModel::modelReset, this, [this] { m_session.setSelectedTensors({}); });
        connect(m_list, &QTableView::activated, this, &TensorListPane::activate);
        connect(m_list, &QTableView::clicked, this, [this](const QModelIndex& index) {
            const int x = m_list->viewport()->mapFromGlobal(QCursor::pos()).x() - m_list->visualRect(index).left();
            if (index.column() == 0 && x >= 0 && x < 24 &&
                familyAt(m_list->list().itemAt(index.row()))) // On its arrow.
                activate(index);
        });
        connect(m_list, &TableView::menuRequested, this, [this](QMenu* menu) {
            if (const TensorCursor& cursor = m_session.cursor(); cursor.hasTensor())
                addTensorEntries(menu, m_session, cursor.tensor().name);
        });
        refresh();
    }

    std::string command() const override
    {
        if (isFolded())
            return commandFor("layers", m_session.view()).add("--figure", "std").text();
        return commandFor("stats", m_session.view()).text();
    }

private:
    /// A list that fits on the screen is best as it is, and an order is of single tensors.
    bool canFold() const
    {
        return m_folding->ids.size() > 40 && !m_folding->families.empty() && m_session.view().sort.empty();
    }
    bool isFolded() const { return canFold() && m_folds->isChecked(); }
    std::size_t tensorCount() const { return m_session.tensors()->info().tensors.size(); }
    const Family* familyAt(std::size_t item) const
    {
        return item < tensorCount() ? nullptr : &m_folding->families[item - tensorCount()];
    }

    void refresh()
    {
        const bool hasOtherRows = m_folding != m_session.folding().folding();
        m_folding = m_session.folding().folding();
        const auto& statistics = m_session.figures().statistics();
        ListContent content = isFolded() ? foldedTensorList(m_session.tensors(), statistics, m_folding, m_unfolded)
                                         : tensorList(m_session.tensors(), statistics);
        if (!isFolded())
            content.items = m_folding->ids;
        const bool areItemsNew = hasOtherRows || content.items.size() != m_list->list().content().items.size();
        if (m_session.folding().isWorking())
            m_list->setPlaceholder({});
        else
            m_list->setPlaceholder(m_session.listing().hasAllTensors() ? tr("There are no tensors.")
                                                                       : tr("No tensor matches the filter."));
        m_list->list().setContent(std::move(content));
        m_folds->setVisible(canFold());
        if (hasOtherRows)
            showTotals();
        showOrder();
        if (areItemsNew)
            showCurrent();
    }

    void showTotals()
    {
        QString text = qs(m_folding->totals);
        const FoldingResult::Ties& ties = *m_session.folding().ties();
        int told = 0;
        for (const TensorId id : m_folding->ids) {
            if (ties.contains(id) && ++told <= 3)
                text += ".  " + shown(m_session.tensors()->tensor(id).label() + ": " + ties.at(id));
        }
        m_totals->setText(text);
    }

    std::vector<TensorId> selectedTensors() const
    {
        std::vector<TensorId> ids;
        absl::flat_hash_set<TensorId> seen;
        for (const std::size_t item : m_list->selectedItems()) {
            const Family* family = familyAt(item);
            std::ranges::copy_if(family ? family->ids() : std::vector{item}, std::back_inserter(ids),
                                 [&seen](TensorId id) { return seen.insert(id).second; });
        }
        return ids;
    }

    void choose(std::size_t item)
    {
        const QScopedValueRollback choosing(m_isChoosing, true);
        const Family* family = familyAt(item);
        m_session.select(m_session.tensors()->tensor(family ? family->members.front().id : item).name);
        m_session.setSelectedTensors(selectedTensors());
    }

    void activate(const QModelIndex& index)
    {
        const std::size_t item = m_list->list().itemAt(index.row());
        if (const Family* family = familyAt(item)) {
            if (m_unfolded.erase(family->pattern()) == 0)
                m_unfolded.insert(family->pattern());
            const QScopedValueRollback choosing(m_isChoosing, true);
            refresh();
            return m_list->showItem(item);
        }
        const TensorCursor& cursor = m_session.cursor();
        const bool canBeDrawn = cursor.hasTensor() && isNumeric(cursor.tensor().dtype);
        m_session.edit([canBeDrawn](View& view) { view.place.tab = canBeDrawn ? "heatmap" : "values"; });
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

    /// Its own row, or that of its family while that is folded.
    std::size_t itemOf(TensorId id) const
    {
        for (std::size_t i = 0; isFolded() && i < m_folding->families.size(); ++i) {
            const Family& family = m_folding->families[i];
            if (std::ranges::count(family.members, id, &Family::Member::id) > 0 &&
                !m_unfolded.contains(family.pattern()))
                return tensorCount() + i;
        }
        return id;
    }

    void showCurrent()
    {
        const std::optional<TensorId> id = m_session.current();
        if (!id || m_isChoosing)
            return;
        m_list->showItem(itemOf(*id));
        m_session.setSelectedTensors(itemOf(*id) == *id ? selectedTensors() : std::vector{*id});
    }

    TensorSession& m_session;
    std::shared_ptr<const Folding> m_folding; ///< That of the rows.
    std::set<std::string> m_unfolded;         ///< By their patterns.
    Label* m_totals = new Label({}, Tone::Muted);
    QCheckBox* m_folds = new QCheckBox(tr("Fold layers"));
    ListView* m_list;
    bool m_isChoosing = false;
    bool m_isShowingOrder = false;
};

const PaneRegistration<TensorListPane, TensorSession>
    tensorsTensorPane({"tensors", QT_TRANSLATE_NOOP("Pane", "Tensors"), 10, onlyDistribution});

} // namespace

} // namespace tensorscope
