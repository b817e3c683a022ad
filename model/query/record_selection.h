#pragma once

#include "model/analysis/checks/finding.h"
#include "model/analysis/records/decoding.h"

namespace tensorscope {

/// A file that names the ids of a column.
struct NameFile {
    std::string column;
    Path path;
    IdNames::Use use = IdNames::Use::Labels;

    bool operator==(const NameFile&) const = default;
};

/// A part of a data set, and how to read it: what tscope's options say, and what the window is showing.
struct RecordSelection {
    RecordRange rows;
    std::string where;
    std::optional<std::uint64_t> limit;
    std::vector<std::string> columns; ///< None for all.
    std::vector<Decoding> decodings;
    std::vector<NameFile> names;

    bool operator==(const RecordSelection&) const = default;
};

/// "A:B", either end of which may be left out. Throws Error.
RecordRange parseRows(std::string_view text);

/// The form in which selected values are delivered. A filter always sees them decoded.
enum class ValueForm : std::uint8_t {
    Decoded,
    ChosenDecodings, ///< Without those that metadata describes, since a copy of the stored lists still fits that.
    Stored,
};

/// Throws Error for a name that no record has. `findings` saves a check if the filter uses finding().
RecordSetPtr selectRecords(const RecordSetPtr& records, const RecordSelection& selection, Progress& progress,
                           const std::vector<Finding>* findings = nullptr, ValueForm form = ValueForm::Decoded);
/// Selected records with the ids of `names` replaced by their names, for printing.
RecordSetPtr withIdsNamed(RecordSetPtr selected, const std::vector<NameFile>& names);

} // namespace tensorscope
