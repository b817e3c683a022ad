#include "model/view/field_values.h"

#include "model/data/notation.h"
#include "model/data/text.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <re2/re2.h>

namespace tensorscope::field_values {

std::string textOf(const std::string& value)
{
    return value;
}

std::string textOf(const Path& value)
{
    return value.native();
}

std::string textOf(std::uint64_t value)
{
    return std::to_string(value);
}

std::string textOf(double value)
{
    return fmt::format("{}", value);
}

std::string textOf(RecordRange value)
{
    return fmt::format("{}:{}", value.first, value.end == RecordRange::noEnd ? "" : std::to_string(value.end));
}

std::string textOf(const NameFile& value)
{
    return value.column + "=" + value.path.native();
}

void parse(const std::string& text, std::string& value)
{
    value = text;
}

void parse(const std::string& text, Path& value)
{
    value = text;
}

void parse(const std::string& text, std::uint64_t& value)
{
    if (!absl::SimpleAtoi(text, &value))
        throw Error("write a whole number from 0 to {}.", grouped(RecordRange::noEnd));
}

void parse(const std::string& text, double& value)
{
    if (!absl::SimpleAtod(text, &value) || !std::isfinite(value) || value < 0)
        throw Error("write a number that is not negative, such as 0.001 or 1e-3.");
}

void parse(const std::string& text, RecordRange& value)
{
    std::string first;
    std::string end;
    if (!RE2::FullMatch(text, R"(\s*(\d{0,19})\s*:\s*(\d{0,19})\s*)", &first, &end))
        throw Error("write A:B, such as 100:200, with numbers from 0. Either may be left out.");
    value = {first.empty() ? 0 : std::stoull(first), end.empty() ? RecordRange::noEnd : std::stoull(end)};
    if (value.end < value.first)
        throw Error("the range ends before it starts.");
}

void parse(const std::string& text, NameFile& value)
{
    std::size_t equals = text.find('=');
    if (equals == std::string::npos)
        throw Error("it has no \"=\". Write COLUMN=FILE.");
    // Both a column's name and a path may hold "=".
    const Progress progress;
    Survey survey(progress);
    for (std::size_t at = equals; at != std::string::npos; at = text.find('=', at + 1)) {
        if (survey.isFile(text.substr(at + 1))) {
            equals = at;
            break;
        }
    }
    value = {text.substr(0, equals), text.substr(equals + 1)};
}

Json jsonOfText(std::string_view text)
{
    return notation::bytesJson(text);
}

std::string textOfJson(const Json& json)
{
    if (json.is_string())
        return json.get<std::string>();
    std::string bytes;
    const bool isEncoded = json.size() == 1 && json.contains("base64") && json["base64"].is_string();
    if (!isEncoded || !absl::Base64Unescape(json["base64"].get<std::string>(), &bytes))
        throw Error("write a string.");
    return bytes;
}

Json jsonOf(std::uint64_t value)
{
    return value;
}

Json jsonOf(double value)
{
    return value;
}

Json jsonOf(const NameFile& value)
{
    return {{"column", jsonOf(value.column)}, {"file", jsonOf(value.path)}};
}

void read(const Json& json, std::uint64_t& value)
{
    if (!json.is_number_unsigned())
        throw Error("write a whole number from 0.");
    value = json.get<std::uint64_t>();
}

void read(const Json& json, double& value)
{
    parse(json.is_number() ? json.dump() : "", value);
}

void read(const Json& json, NameFile& value)
{
    if (json.size() != 2 || !json.contains("column") || !json.contains("file"))
        throw Error(R"(write each as {{"column": NAME, "file": PATH}}.)");
    value = {textOfJson(json["column"]), textOfJson(json["file"])};
}

} // namespace tensorscope::field_values
