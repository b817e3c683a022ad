#pragma once

#include "model/query/expression_binder.h"

namespace tensorscope {

/// A column that is worked out from others, in place of any that has its name.
class ComputedColumn {
public:
    /// Throws Error for an expression that does not fit the records.
    ComputedColumn(const Assignment& assignment, ExpressionBinder& binder);

    const std::string& name() const { return m_name; }
    bool usesNumbers() const { return m_expression.usesNumbers(); }
    /// What must be read to deliver these.
    ColumnChoice needsFor(const ColumnChoice& columns) const;
    Batch addedTo(Batch batch, const ColumnChoice& columns, const RecordSetInfo& info, const Progress& progress) const;

private:
    std::optional<Array> cellOf(const ValueList& value, std::span<const Batch> sources, Row row, RecordNumber number,
                                Buffer& items) const;
    DType convert(const ValueList& value, RecordNumber number, Buffer& items) const;

    std::string m_name;
    Filter m_expression;
    DType m_dtype;
};

RecordSetPtr computeColumn(const RecordSetPtr& records, ComputedColumn column);
/// The same for records that can be read by number. Those that it changes say so.
IndexedRecordsPtr assignColumn(IndexedRecordsPtr records, ComputedColumn column,
                               const std::vector<std::string>& warnings);

} // namespace tensorscope
