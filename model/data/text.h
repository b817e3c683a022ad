#pragma once

#include "model/data/number.h"

#include <cstdint>
#include <string>
#include <vector>

/// Words and figures for people.
namespace tensorscope {

bool isUtf8(std::string_view bytes);
std::string toUtf8(std::u32string_view text);
std::u32string toUtf32(std::string_view text);

/// Any bytes as one line of harmless text: control characters and broken UTF-8 are escaped.
std::string printable(std::string_view bytes);
/// The same for about the first `limit` bytes, with an ellipsis if there are more.
std::string printable(std::string_view bytes, std::size_t limit);

/// A name for JSON: itself if it is UTF-8, else printable().
std::string nameText(std::string_view name);

/// "1,281,167"
std::string grouped(std::uint64_t number);
/// "1 record", "1,024 records"
std::string counted(std::uint64_t number, std::string_view noun);
/// "14.2 GB"
std::string humanSize(std::uint64_t bytes);
/// Four significant digits or so, for where space is short.
std::string rounded(Number value);
/// Every digit of a whole number.
std::string wholeText(Number value);
/// "12.5%". Never 0% or 100% unless that is exact.
std::string percentage(std::uint64_t part, std::uint64_t whole);

/// " Did you mean x?" for the candidate that takes the fewest edits; empty if there is none.
std::string suggestNearest(std::string_view name, const std::vector<std::string>& candidates);

/// Names with commas between them. A backslash keeps the character after it.
std::vector<std::string> splitNames(std::string_view list);
std::string joinNames(const std::vector<std::string>& names);

/// One word for a POSIX shell.
std::string shellQuoted(std::string_view word);
/// A Python string literal.
std::string pythonQuoted(std::string_view text);

} // namespace tensorscope
