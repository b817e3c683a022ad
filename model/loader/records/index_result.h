#pragma once

#include "model/data/record_set.h"
#include "model/loader/records/reading_result.h"
#include "model/loader/result.h"

#include <QTimer>

namespace tensorscope {

/// How many records, or steps of them, have been found so far, and the damage that their framing shows.
class IndexResult : public Result {
    Q_OBJECT

public:
    IndexResult(IndexedRecordsPtr stored, const ReadingResult& reading, Activity& activity);

    const IndexState& state() const { return m_state; }
    const std::vector<Problem>& problems() const { return m_problems; }

Q_SIGNALS:
    /// The numbers stand for other rows than before.
    void renumbered();

private:
    void refresh() override;
    void poll();

    IndexedRecordsPtr m_records;
    IndexState m_state;
    std::vector<Problem> m_problems;
    QTimer m_timer;
};

} // namespace tensorscope
