#include "model/view/choices.h"

#include "model/io/error.h"
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {

Assignment Assignment::parse(const std::string& text)
{
    static const RE2 form(R"((?s)\s*(?:`((?:[^`]|``)+)`|([^=`][^=]*?))\s*=\s*([^=\s].*))", RE2::Latin1);
    std::string quoted;
    Assignment assignment;
    if (!RE2::FullMatch(text, form, &quoted, &assignment.column, &assignment.expression))
        throw Error("write NAME=EXPR, as in 'long=len(tokens) > 512'.");
    if (!quoted.empty())
        assignment.column = absl::StrReplaceAll(quoted, {{"``", "`"}});
    return assignment;
}

std::string Assignment::text() const
{
    const bool isPlain =
        column.find_first_of("=`") == std::string::npos && absl::StripAsciiWhitespace(column) == column;
    return (isPlain ? column : '`' + absl::StrReplaceAll(column, {{"`", "``"}}) + '`') + '=' + expression;
}

SampleSize SampleSize::parse(const std::string& text)
{
    if (double percent = 0; text.ends_with('%') && absl::SimpleAtod(text.substr(0, text.size() - 1), &percent) &&
                            percent >= 0 && percent <= 100)
        return {.percent = percent};
    if (std::uint64_t count = 0; absl::SimpleAtoi(text, &count))
        return {count};
    throw Error("write a number of records, or a share from 0% to 100%.");
}

std::string SampleSize::text() const
{
    return percent ? fmt::format("{}%", *percent) : std::to_string(count);
}

Mark Mark::parse(const std::string& text)
{
    static const RE2 form(R"((\d{1,12})(?::([[:xdigit:]]{16}))?)");
    Mark mark;
    std::string digits;
    if (!RE2::FullMatch(text, form, &mark.number, &digits))
        throw Error("write the numbers of records, as in 3,17.");
    if (!digits.empty())
        mark.fingerprint = std::stoull(digits, nullptr, 16);
    return mark;
}

std::string Mark::text() const
{
    return fingerprint ? fmt::format("{}:{:016x}", number, *fingerprint) : std::to_string(number);
}

} // namespace tensorscope
