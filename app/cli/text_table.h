#pragma once

#include "app/cli/terminal.h"

#include <vector>

namespace tensorscope::cli {

/// Aligned columns of plain text.
class TextTable {
public:
    /// A heading that starts with ">" is of a column that is aligned to the right.
    explicit TextTable(const std::vector<std::string>& headings);

    void add(std::vector<std::string> cells);
    void print(Terminal& terminal) const;

private:
    std::vector<bool> m_alignsRight;
    std::vector<std::vector<std::string>> m_rows;
};

} // namespace tensorscope::cli
