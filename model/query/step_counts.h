#pragma once

#include "model/data/record_set.h"

#include <mutex>

namespace tensorscope {

/// Where the steps of each record start among all steps, for as far as they have been counted. It keeps 8 bytes a
/// record. Thread-safe.
class StepCounts {
public:
    struct State {
        RecordNumber records = 0;
        RecordNumber rows = 0;
        bool isComplete = false;
    };

    State state() const;
    /// The first row of a record, or the end of those that have been counted.
    RecordNumber startOf(RecordNumber record) const;
    RecordNumber recordOf(RecordNumber row) const;

    /// Several threads may count the same records, so that none has to wait for one that could be cancelled. Only
    /// the record that comes next is taken.
    void add(RecordNumber record, std::uint64_t rows);
    void noteComplete();

private:
    mutable std::mutex m_mutex;
    std::vector<RecordNumber> m_starts = {0};
    bool m_isComplete = false;
};

} // namespace tensorscope
