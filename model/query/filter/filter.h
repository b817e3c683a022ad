#pragma once

#include "model/analysis/checks/finding.h"
#include "model/data/record_set.h"
#include "model/query/filter/parser.h"

namespace tensorscope {

/// A condition on records, in the language of docs/filters.md. Once it is set up, any threads may use it.
class Filter {
public:
    /// Throws FilterError.
    explicit Filter(std::string_view text);

    const std::vector<std::string>& columns() const { return m_parsed.columns; }
    /// Throws FilterError, with the nearest name, for a column that is not among these.
    void requireColumnsAmong(const std::vector<std::string>& known) const;

    bool usesFindings() const;
    /// Tells finding() which records it stands for.
    void bind(const std::vector<Finding>& findings);
    /// Whether it depends on records' numbers.
    bool usesNumbers() const;

    /// The intact rows for which it holds.
    std::vector<Row> select(const Batch& batch, std::span<const RecordFile> files = {}) const;

private:
    ParsedFilter m_parsed;
};

/// A filter's mistake, with the filter below it and a mark under the place.
std::string pointAtError(std::string_view text, const FilterError& error);

/// The records for which `filter` holds. They keep their numbers.
RecordSetPtr filterRecords(RecordSetPtr records, Filter filter);

} // namespace tensorscope
