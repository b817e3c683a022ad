#pragma once

#include "model/query/filter/expression.h"
#include "model/query/record_reading.h"

namespace tensorscope {

/// Answers the calls of finding() in a filter, by the same rules as a check of the view.
class FindingLookup {
public:
    /// `known` are those of all the records, or null.
    FindingLookup(const RecordReading& reading, const std::vector<Mark>& marks, const std::vector<Finding>* known,
                  Progress& progress);

    /// Throws Error for a check that cannot run, since its finding nothing would pass for good news.
    RowSet recordsOf(const FindingQuery& query);

private:
    void requireMeaning(const FindingQuery& query) const;

    const RecordReading& m_reading;
    const std::vector<Mark>& m_marks;
    Progress& m_progress;
    std::map<std::string, std::vector<Finding>> m_findings; ///< By the filter for the records that were checked.
};

} // namespace tensorscope
