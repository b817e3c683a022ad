#pragma once

#include "model/view/view.h"

namespace tensorscope::field_values {

/// One value of a field as an argument, and back. Parsing throws Error.
std::string textOf(const std::string& value);
std::string textOf(const Path& value);
std::string textOf(std::uint64_t value);
std::string textOf(double value);
std::string textOf(RecordRange value);
std::string textOf(const NameFile& value);
void parse(const std::string& text, std::string& value);
void parse(const std::string& text, Path& value);
void parse(const std::string& text, std::uint64_t& value);
/// No field takes a negative number.
void parse(const std::string& text, double& value);
void parse(const std::string& text, RecordRange& value);
void parse(const std::string& text, NameFile& value);

template <typename Value>
concept HasOwnText = requires(const Value& value) { Value::parse(value.text()); };

std::string textOf(const HasOwnText auto& value)
{
    return value.text();
}

template <HasOwnText Value>
void parse(const std::string& text, Value& value)
{
    value = Value::parse(text);
}

/// The same as JSON, where most values are their text.
Json jsonOfText(std::string_view text);
std::string textOfJson(const Json& json);

Json jsonOf(const auto& value)
{
    return jsonOfText(textOf(value));
}

void read(const Json& json, auto& value)
{
    parse(textOfJson(json), value);
}

Json jsonOf(std::uint64_t value);
Json jsonOf(double value);
Json jsonOf(const NameFile& value);
void read(const Json& json, std::uint64_t& value);
void read(const Json& json, double& value);
void read(const Json& json, NameFile& value);

/// The path within a value, if it has one.
Path* pathIn(auto& /*value*/)
{
    return nullptr;
}

inline Path* pathIn(Path& value)
{
    return &value;
}

inline Path* pathIn(NameFile& value)
{
    return &value.path;
}

} // namespace tensorscope::field_values
