#include "model/data/json.h"

#include "model/io/wire.h"

#include <fmt/format.h>

#include <cmath>

namespace tensorscope {

namespace {

/// The parser's own callback could tell, but it takes time in the square of a list's length.
bool isNestedTooDeeply(std::string_view text)
{
    int depth = 0;
    bool isInString = false;
    for (std::size_t i = 0; i < text.size() && depth <= wire::maxNesting; ++i) {
        isInString ^= text[i] == '"';
        if (isInString)
            i += text[i] == '\\' ? 1 : 0;
        else
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
    return depth > wire::maxNesting;
}

} // namespace

template <typename AnyJson>
AnyJson parseJson(std::string_view text)
{
    if (isNestedTooDeeply(text))
        throw Json::other_error::create(0, fmt::format("it is nested past the limit of {} levels", wire::maxNesting),
                                        nullptr);
    return AnyJson::parse(text);
}

template Json parseJson(std::string_view);
template SortedJson parseJson(std::string_view);

std::int64_t wholeNumber(const SortedJson& value)
{
    const auto number = value.get<double>();
    if (std::abs(number) >= 0x1p63 || number != std::trunc(number))
        throw Json::other_error::create(0, value.dump() + " is not a whole number of 64 bits", nullptr);
    return value.get<std::int64_t>();
}

std::string_view reasonOf(const std::exception& error)
{
    const std::string_view text = error.what();
    return text.starts_with("[json.") ? text.substr(text.find(' ') + 1) : text;
}

} // namespace tensorscope
