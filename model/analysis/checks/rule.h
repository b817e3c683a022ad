#pragma once

#include "model/analysis/checks/finding.h"
#include "model/data/batch.h"

#include <functional>
#include <map>

namespace tensorscope {

/// The records of one batch that rules have objected to.
class Objections {
public:
    struct Entry {
        Finding finding; ///< Its message goes on from "3 records ...".
        std::vector<RecordNumber> records;
    };

    explicit Objections(const Batch& batch) : m_batch(batch) {}

    /// `describe` is called only for the first of its id and column. It may leave `where` empty.
    template <typename Describe>
    void add(Row row, CheckId id, Finding::Severity severity, const std::string& column, Describe describe)
    {
        Entry& entry = m_entries[{std::string(id.name), column}];
        if (entry.records.empty()) {
            entry.finding = {.id = std::string(id.name), .severity = severity, .column = column};
            describe(entry.finding);
        }
        entry.records.push_back(m_batch.records[row].number);
    }

    void addError(Row row, CheckId id, const std::string& column, std::string_view message)
    {
        add(row, id, Finding::Severity::Error, column, [message](Finding& finding) { finding.message = message; });
    }

    std::map<std::pair<std::string, std::string>, Entry> take() { return std::move(m_entries); }

private:
    const Batch& m_batch;
    std::map<std::pair<std::string, std::string>, Entry> m_entries;
};

/// By id and column.
using FindingsByKey = std::map<std::pair<std::string, std::string>, Finding>;

/// Looks at a batch, on any core.
using Rule = std::function<void(const Batch&, Objections&)>;

} // namespace tensorscope
