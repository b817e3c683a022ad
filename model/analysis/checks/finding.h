#pragma once

#include "model/data/json.h"
#include "model/data/row_set.h"

namespace tensorscope {

/// Something wrong with values that are stored intact.
struct Finding {
    /// An error would break training or parsing.
    enum class Severity : std::uint8_t { Error, Warning };

    std::string id;
    Severity severity = Severity::Warning;
    std::string column;
    std::string tensor;
    std::string tensorLabel;
    std::uint64_t count = 0; ///< Of records, or of a tensor's values.
    RowSet records;
    std::string where; ///< A filter that selects them all.
    std::string message;
    std::optional<std::vector<std::int64_t>> firstIndex; ///< In a tensor.
};

bool hasErrors(const std::vector<Finding>& findings);
/// Errors first.
void sortFindings(std::vector<Finding>& findings);
Json findingJson(const Finding& finding);

/// A column's name as the filter language needs it.
std::string filterName(std::string_view column);
/// Any bytes as a string of the filter language.
std::string filterString(std::string_view bytes);

} // namespace tensorscope
