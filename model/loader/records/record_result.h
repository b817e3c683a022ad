#pragma once

#include "model/loader/records/rows_result.h"

namespace tensorscope {

/// The record that the user is at: that of the place once it is among the rows, or else the first.
class RecordResult : public Result {
    Q_OBJECT

public:
    RecordResult(const RowsResult& rows, const ReadingResult& reading, const ViewState& state, Activity& activity);

    std::optional<RecordNumber> number() const { return m_number; }
    /// Null until one has been read. It may still be the one before number().
    const std::shared_ptr<const Record>& record() const { return m_record; }

Q_SIGNALS:
    void moved();

private:
    void refresh() override;
    std::optional<RecordNumber> wantedNumber() const;
    void follow();

    const RowsResult& m_rows;
    const ReadingResult& m_reading;
    const ViewState& m_state;
    std::optional<RecordNumber> m_number;
    std::shared_ptr<const Record> m_record;
};

} // namespace tensorscope
