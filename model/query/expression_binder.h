#pragma once

#include "model/query/filter/filter.h"
#include "model/query/finding_lookup.h"
#include "model/query/marks.h"

namespace tensorscope {

/// Checks expressions against the records, and gives them the names, the findings and the marks that they use.
class ExpressionBinder {
public:
    /// All must outlive it. `findings` are those of all records, if they are known.
    ExpressionBinder(const RecordReading& reading, const std::vector<Mark>& marks, const std::vector<Finding>* findings,
                     Progress& progress);

    /// Throws Error for a column that no record has, among theirs and `others`.
    ColumnTypes bind(const std::vector<Filter*>& expressions, std::vector<std::string> others = {});
    Filter bound(const std::string& filter);
    std::vector<std::string> warnings() const;

private:
    const RecordReading& m_reading;
    const std::vector<Mark>& m_marks;
    Progress& m_progress;
    FindingLookup m_lookup;
    std::optional<FoundMarks> m_found;
};

} // namespace tensorscope
