#pragma once

#include "model/data/json.h"
#include "model/data/row_set.h"

#include <algorithm>
#include <array>

namespace tensorscope {

/// The checks of records, which filters name in finding().
inline constexpr auto recordChecks = std::to_array<std::string_view>(
    {"box-empty",         "box-inverted", "box-nan",       "box-outside",   "box-units",
     "duplicate",         "image-blank",  "image-format",  "image-size",    "image-truncated",
     "image-undecodable", "inf",          "label-unknown", "length",        "lists-uneven",
     "missing",           "mixed-types",  "nan",           "outlier",       "schema-length",
     "schema-missing",    "schema-type",  "sentinel",      "token-unknown", "undecodable"});

inline constexpr auto tensorChecks = std::to_array<std::string_view>(
    {"all-zero", "constant", "dead-rows", "extreme", "inf", "low-rank", "nan", "outlier-channel"});

/// One of the checks of records. Any other does not compile.
struct CheckId {
    consteval CheckId(const char* id)
        : name(recordChecks.at(std::ranges::find(recordChecks, id) - recordChecks.begin()))
    {
    }

    std::string_view name;
};

/// Whole rows, columns or channels of a tensor.
struct TensorLines {
    std::size_t axis = 0;
    std::vector<std::int64_t> indices; ///< Rising. Of very many, the first.
};

/// Something wrong with values that are stored intact.
struct Finding {
    /// An error would break training or parsing.
    enum class Severity : std::uint8_t { Error, Warning };

    std::string id;
    Severity severity = Severity::Warning;
    std::string column;
    std::string tensor;
    std::string tensorLabel;
    std::uint64_t count = 0; ///< Of records, or of a tensor's values or lines.
    RowSet records;
    std::string where; ///< A filter that selects them all.
    std::string message;
    std::optional<std::vector<std::int64_t>> firstIndex; ///< In a tensor.
    std::optional<TensorLines> lines;
};

bool hasErrors(const std::vector<Finding>& findings);
/// Errors first.
void sortFindings(std::vector<Finding>& findings);
Json findingJson(const Finding& finding);

} // namespace tensorscope
