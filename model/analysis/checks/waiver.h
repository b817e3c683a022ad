#pragma once

#include "model/analysis/checks/finding.h"

namespace tensorscope {

/// A finding that the user knows of and accepts.
struct Waiver {
    std::string id;
    std::string subject; ///< A column or a tensor. Empty for all.

    /// From "ID" or "ID:SUBJECT". Throws Error if there is no such check.
    static Waiver parse(std::string_view text);
    static Waiver of(const Finding& finding);
    std::string text() const { return subject.empty() ? id : id + ":" + subject; }
    bool covers(const Finding& finding) const;
    bool operator==(const Waiver&) const = default;
};

/// Takes out the findings that a waiver covers, and returns how many.
std::size_t waive(std::vector<Finding>& findings, const std::vector<Waiver>& waivers);

} // namespace tensorscope
