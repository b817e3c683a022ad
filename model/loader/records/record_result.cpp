#include "model/loader/records/record_result.h"

namespace tensorscope {

RecordResult::RecordResult(const RowsResult& rows, const ReadingResult& reading, const ViewState& state,
                           Activity& activity)
    : Result(activity), m_rows(rows), m_reading(reading), m_state(state)
{
    connect(&rows, &Result::changed, this, &RecordResult::follow);
    state.watch(&Place::record, this, [this] { follow(); });
    connect(&reading, &Result::changed, this, &RecordResult::refresh);
    connect(this, &Result::failed, this, [this] { m_record.reset(); }); // The one before must not pass for this.
}

std::optional<RecordNumber> RecordResult::wantedNumber() const
{
    const RowOrder& order = m_rows.order();
    const std::optional<RecordNumber> placed = m_state.view().place.record;
    if (placed && order.rowOf(*placed))
        return placed;
    if (order.size() == 0 || (placed && !m_rows.isComplete()))
        return std::nullopt;
    return order.numberAt(placed == lastRecord ? order.size() - 1 : 0);
}

void RecordResult::follow()
{
    const std::optional<RecordNumber> wanted = wantedNumber();
    if (wanted == m_number)
        return;
    m_number = wanted;
    refresh();
    Q_EMIT moved();
}

void RecordResult::refresh()
{
    Job& job = freshJob();
    if (!m_number || !m_reading.latest())
        return;
    const auto work = [records = m_reading.latest()->records, number = *m_number](Job::Context& context) {
        return std::make_shared<const Record>(readRecord(*records, number, context.progress));
    };
    job.start(work, [this](std::shared_ptr<const Record> record) {
        discard(std::exchange(m_record, std::move(record)));
        Q_EMIT changed();
    });
}

} // namespace tensorscope
