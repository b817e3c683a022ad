#include "model/loader/records/boxes_result.h"

namespace tensorscope {

BoxesResult::BoxesResult(const ReadingResult& reading, const ColumnCatalogue& columns, Activity& activity)
    : Result(activity), m_reading(reading), m_catalogue(columns)
{
    connect(&reading, &Result::changed, this, &BoxesResult::refresh);
    connect(&columns, &ColumnCatalogue::added, this, &BoxesResult::refresh);
}

void BoxesResult::refresh()
{
    const std::shared_ptr<const RecordReading>& reading = m_reading.latest();
    if (!reading)
        return;
    const std::optional<BoxColumns> found =
        findBoxColumns(m_catalogue.names(), m_reading.hints(), reading->checks.boxes, reading->checks.boxClasses);
    if (found == m_found)
        return;
    m_found = found;
    const auto work = [found, records = reading->records](Job::Context& job) {
        constexpr std::uint64_t enoughBoxes = 2000;
        return found ? std::optional(settleBoxes(*found, *records, job.progress, enoughBoxes)) : std::nullopt;
    };
    freshJob().start(work, [this](std::optional<BoxColumns> settled) {
        m_settled = std::move(settled);
        Q_EMIT changed();
    });
}

} // namespace tensorscope
