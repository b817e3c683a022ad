#pragma once

#include "model/data/record_set.h"
#include "model/loader/result.h"

#include <QTimer>

namespace tensorscope {

/// How many records have been found so far, and the damage that their framing shows.
class IndexResult : public Result {
    Q_OBJECT

public:
    IndexResult(IndexedRecordsPtr records, Activity& activity);

    const IndexState& state() const { return m_state; }
    const std::vector<Problem>& problems() const { return m_problems; }

private:
    void refresh() override;
    void poll();

    IndexedRecordsPtr m_records;
    IndexState m_state;
    std::vector<Problem> m_problems;
    QTimer m_timer;
};

} // namespace tensorscope
