#pragma once

#include "model/loader/records/index_result.h"
#include "model/loader/records/row_order.h"
#include "model/loader/records/selection_result.h"

namespace tensorscope {

/// Which record each row shows. Rows appear as they are found, and a sort takes their place once it is done.
class RowsResult : public Result {
    Q_OBJECT

public:
    /// Rows from `first` up to but not including `end`.
    using Stretch = std::pair<std::uint64_t, std::uint64_t>;

    RowsResult(const IndexResult& index, const ReadingResult& reading, const SelectionResult& selection,
               const ViewState& state, Activity& activity);

    const RowOrder& order() const { return m_order; }
    bool isComplete() const;

    /// In rising order.
    void setSelected(std::vector<Stretch> rows) { m_selected = std::move(rows); }
    std::uint64_t selectedCount() const;
    /// The view of just the selected rows. Throws Error if they are too scattered to list.
    View selectedView() const;

Q_SIGNALS:
    void reset();
    void grown();

private:
    void refresh() override;
    void showUnsorted();
    void followIndex();
    void findHits();
    void sort();
    void replace(RowOrder order);
    void grow(RowOrder order);

    const IndexResult& m_index;
    const ReadingResult& m_reading;
    const SelectionResult& m_selection;
    const ViewState& m_state;
    RowOrder m_order;
    bool m_followsIndex = false;
    bool m_areHitsComplete = false;
    std::vector<Stretch> m_selected;
};

} // namespace tensorscope
