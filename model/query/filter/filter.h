#pragma once

#include "model/analysis/records/column_profile.h"
#include "model/data/record_set.h"
#include "model/query/filter/parser.h"
#include "model/query/filter/value_list.h"

namespace tensorscope {

/// A condition on records, in the language of docs/filters.md. Once it is set up, any threads may use it.
class Filter {
public:
    /// Throws FilterError, which calls the text a `noun`.
    explicit Filter(std::string_view text, std::string_view noun = "filter");
    static Filter ofRecords(RowSet records);

    const std::vector<std::string>& columns() const { return m_parsed.columns; }
    /// Those, and all that it needs.
    ColumnChoice addNeeds(const ColumnChoice& others) const;
    /// The columns that it takes item by item, whose arrangement its result may share.
    std::vector<std::string> itemColumns() const;
    const Expression& root() const { return m_parsed.root; }
    /// The column, if it is nothing else.
    std::optional<std::string> soleColumn() const;
    /// Throws FilterError, with the nearest name, for a column that is not among these.
    void requireColumnsAmong(const std::vector<std::string>& known) const;

    /// Throws FilterError for a part that these types never allow.
    void requireTypes(const ColumnTypes& types) const;
    bool fitsTypes(const ColumnTypes& types) const;
    DType resultType(const ColumnTypes& types) const;

    /// Lets strings be compared with the columns whose ids have names, or that hold dates.
    void bindNames(const ColumnHints& hints);
    /// Tells each finding() which records it stands for. An Error from `recordsOf` becomes a FilterError.
    void bindFindings(const std::function<RowSet(const FindingQuery&)>& recordsOf);
    bool usesFindings() const;
    void bindMarks(const RowSet& marked);
    bool usesMarks() const;
    /// Whether it depends on records' numbers.
    bool usesNumbers() const;

    /// The intact rows for which it holds.
    std::vector<Row> select(const Batch& batch, const Progress& progress, std::span<const RecordFile> files = {}) const;

    /// Gives what it comes to in each intact row. That is valid during the call.
    void evaluate(const Batch& batch, const Progress& progress, std::span<const RecordFile> files,
                  const std::function<void(Row, const ValueList&)>& take) const;
    /// For a mistake that only its user can see.
    [[noreturn]] void fail(std::size_t position, const std::string& message) const;

private:
    std::string m_text;
    std::string_view m_noun;
    ParsedFilter m_parsed;
};

/// A filter's mistake, with the filter below it and a mark under the place.
std::string pointAtError(const FilterError& error);

/// The records for which `filter` holds. They keep their numbers.
RecordSetPtr filterRecords(RecordSetPtr records, Filter filter);

} // namespace tensorscope
