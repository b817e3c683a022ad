#include "model/data/json.h"

#include "model/io/wire.h"

#include <fmt/format.h>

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

std::string_view reasonOf(const std::exception& error)
{
    const std::string_view text = error.what();
    return text.starts_with("[json.") ? text.substr(text.find(' ') + 1) : text;
}

} // namespace tensorscope
