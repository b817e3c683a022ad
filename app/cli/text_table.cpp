#include "app/cli/text_table.h"

#include "model/data/text.h"

#include <fmt/format.h>

namespace tensorscope::cli {

TextTable::TextTable(const std::vector<std::string>& headings) : m_rows(1)
{
    for (const std::string& heading : headings) {
        m_alignsRight.push_back(heading.starts_with('>'));
        m_rows.front().push_back(heading.substr(heading.starts_with('>') ? 1 : 0));
    }
}

void TextTable::add(std::vector<std::string> cells)
{
    cells.resize(m_alignsRight.size());
    for (std::string& cell : cells)
        cell = printable(cell);
    m_rows.push_back(std::move(cells));
}

void TextTable::print(Terminal& terminal) const
{
    constexpr std::size_t widest = 100; // One very long name should not push every row aside.
    std::vector<std::size_t> widths(m_alignsRight.size());
    for (const auto& row : m_rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], std::min(widest, toUtf32(row[i]).size()));
    }
    for (const auto& row : m_rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i)
            line += m_alignsRight[i] ? fmt::format("{:>{}}  ", row[i], widths[i])
                                     : fmt::format("{:<{}}  ", row[i], widths[i]);
        line.resize(line.find_last_not_of(' ') + 1);
        terminal.put(line + '\n');
    }
}

} // namespace tensorscope::cli
