#pragma once

#include "model/loader/records/reading_result.h"
#include "model/query/record_selection.h"

namespace tensorscope {

/// The part of a view that says which records and columns there are.
View selectingPartOf(const View& view);

/// The records that the view shows, for going through in their stored order.
class SelectionResult : public Result {
    Q_OBJECT

public:
    SelectionResult(const ReadingResult& reading, const ViewState& state, Activity& activity);

    /// Null until it is that of the present view.
    const RecordSetPtr& records() const { return m_records; }
    /// Whether the view leaves no record out.
    bool hasAllRecords() const;

Q_SIGNALS:
    /// The whole view, its order too, has been found to fit the data.
    void accepted();

private:
    void refresh() override;
    void clear();

    const ReadingResult& m_reading;
    const ViewState& m_state;
    View m_selecting; ///< What `m_records` is for.
    RecordSetPtr m_records;
};

} // namespace tensorscope
