#pragma once

#include <nlohmann/json.hpp>

namespace tensorscope {

/// Metadata and reports. Keys keep the order in which they were added, and are found by searching.
using Json = nlohmann::ordered_json;
/// For objects with too many keys to search, such as vocabularies.
using SortedJson = nlohmann::json;

/// Parses text from a file as either of those. Throws their exception if it is malformed, or nested too deeply to be
/// copied or printed safely.
template <typename AnyJson = Json>
AnyJson parseJson(std::string_view text);

/// Throws the library's exception for a fraction or a number out of range, which its own conversion would cut to fit.
std::int64_t wholeNumber(const SortedJson& value);

/// What an exception says, without the JSON library's code for it.
std::string_view reasonOf(const std::exception& error);

} // namespace tensorscope
