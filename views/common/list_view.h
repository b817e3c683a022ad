#pragma once

#include "model/items/list_model.h"
#include "views/common/table_view.h"

namespace tensorscope {

/// A table of results, which sorts, copies and saves itself as CSV.
class ListView : public TableView {
    Q_OBJECT

public:
    ListView(const QString& name, Activity& activity);

    ListModel& list() { return m_list; }
    std::vector<std::size_t> selectedItems() const;
    /// Tells of the selected item again, if there is one.
    void chooseAgain();
    /// Makes an item current without telling of it as chosen.
    void showItem(std::size_t item);

Q_SIGNALS:
    void chosen(std::size_t item);

private:
    void afterArranging();

    ListModel m_list;
    Job m_copyJob;
    std::optional<std::size_t> m_currentItem;
    bool m_isSized = false;
    bool m_isRestoring = false;
};

} // namespace tensorscope
