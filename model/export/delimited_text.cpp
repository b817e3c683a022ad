#include "model/export/delimited_text.h"

#include "model/data/notation.h"
#include "model/data/number_text.h"
#include "model/data/text.h"

#include <cmath>
#include <re2/re2.h>

namespace tensorscope {

DelimitedText::DelimitedText(const ExportOptions& options)
    : m_delimiter(options.format == ExportFormat::Tsv ? '\t' : ','), m_rawText(options.rawText),
      m_forTerminal(options.forTerminal)
{
}

bool DelimitedText::wouldRun(std::string_view text)
{
    static const RE2 number(R"([-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)");
    const bool startsAsFormula = !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
    return startsAsFormula && !RE2::FullMatch(text, number);
}

void DelimitedText::appendText(std::string_view bytes)
{
    const auto isOrdinary = [](char byte) { return byte > ',' && byte < '\x7f' && byte != ';'; };
    if (!bytes.empty() && bytes[0] != '=' && bytes[0] != '-' && bytes[0] != '@' &&
        std::ranges::all_of(bytes, isOrdinary)) [[likely]]
        return m_out.append(bytes);
    if (!isUtf8(bytes)) {
        Buffer json;
        notation::appendBytes(json, bytes);
        return appendQuoted(json.view());
    }
    const bool defuses = !m_rawText && wouldRun(bytes);
    m_defused += defuses ? 1 : 0;
    if (defuses || m_forTerminal)
        return appendQuoted((defuses ? "'" : "") + (m_forTerminal ? printable(bytes) : std::string(bytes)));
    appendQuoted(bytes);
}

void DelimitedText::appendItem(Values values, std::size_t index)
{
    if (isInteger(values.dtype) || isFloat(values.dtype))
        return notation::appendBareItem(m_out, values, index);
    if (!isNumeric(values.dtype))
        return appendText(values.strings()[index]);
    Buffer json;
    notation::appendItem(json, values, index);
    appendQuoted(json.view());
}

void DelimitedText::appendItems(Values values)
{
    if (isPlainNumber(values.dtype))
        return appendNumbers(m_out, values, {{&m_delimiter, 1}});
    for (std::size_t i = 0; i < values.size; ++i) {
        if (i > 0)
            endCell();
        appendItem(values, i);
    }
}

void DelimitedText::appendNumber(Number number)
{
    const bool isWhole = number == number.floor() && number.abs() <= 0x1p64;
    m_out.append(isWhole ? wholeText(number) : notation::numberText(number, DType::Float64));
}

void DelimitedText::appendQuoted(std::string_view text)
{
    // Spreadsheets in much of the world split at semicolons. An empty string is quoted to tell it from no value.
    const auto needsQuotes = [this](char byte) {
        return byte == m_delimiter || byte == '"' || byte == '\n' || byte == '\r' || byte == '\t' || byte == ';';
    };
    if (!text.empty() && std::ranges::none_of(text, needsQuotes))
        return m_out.append(text);
    m_out.append('"');
    for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
        m_out.append(text.substr(0, quote + 1));
        m_out.append('"');
        text.remove_prefix(quote + 1);
    }
    m_out.append(text);
    m_out.append('"');
}

void DelimitedText::endRow()
{
    if (m_out.size() == m_rowStart) // Readers skip a line that is blank.
        m_out.append("\"\"");
    m_out.append('\n');
    m_rowStart = m_out.size();
}

void DelimitedText::appendRow(const std::vector<std::string>& texts, std::initializer_list<Number> numbers)
{
    for (std::size_t i = 0; i < texts.size() + numbers.size(); ++i) {
        if (i > 0)
            endCell();
        if (i >= texts.size())
            appendNumber(std::data(numbers)[i - texts.size()]);
        else if (!texts[i].empty())
            appendText(texts[i]);
    }
    endRow();
}

} // namespace tensorscope
