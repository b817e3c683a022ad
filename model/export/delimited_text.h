#pragma once

#include "model/data/numbers.h"
#include "model/export/export_options.h"

namespace tensorscope {

/// Writes the cells of CSV or TSV so that they read back whole, and so that no spreadsheet runs one.
class DelimitedText {
public:
    explicit DelimitedText(const ExportOptions& options);

    void appendText(std::string_view bytes);
    void appendItem(Values values, std::size_t index);
    /// A cell for each.
    void appendItems(Values values);
    void appendNumber(Number number);
    /// JSON, or anything else that is known to be harmless.
    void appendQuoted(std::string_view text);
    std::size_t size() const { return m_out.size(); }
    char delimiter() const { return m_delimiter; }
    void endCell() { m_out.append(m_delimiter); }
    void endRow();
    /// A whole row: the texts, then the numbers.
    void appendRow(const std::vector<std::string>& texts, std::initializer_list<Number> numbers = {});

    /// Whether a spreadsheet would take the text for a formula. A number with a sign is none.
    static bool wouldRun(std::string_view text);

    /// How many cells gained a leading apostrophe.
    std::uint64_t defused() const { return m_defused; }
    Buffer take() { return std::move(m_out); }
    /// Says that the first row has begun in an earlier piece.
    void continueRow() { m_rowStart = std::string_view::npos; }

private:
    Buffer m_out;
    std::size_t m_rowStart = 0;
    char m_delimiter;
    bool m_rawText;
    bool m_forTerminal;
    std::uint64_t m_defused = 0;
};

} // namespace tensorscope
