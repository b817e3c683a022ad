#pragma once

#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace tensorscope {

/// Finds the names that have all of some words in them, in any order and any case. A word may be a glob.
class NameSearch {
public:
    explicit NameSearch(std::string_view words);

    bool matches(const std::string& name) const;
    /// The same as a filter on a column.
    std::string filterOn(std::string_view column) const;

private:
    std::vector<std::shared_ptr<const re2::RE2>> m_words;
};

} // namespace tensorscope
