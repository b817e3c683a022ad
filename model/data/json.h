#pragma once

#include <nlohmann/json.hpp>

namespace tensorscope {

/// Metadata and reports. Keys keep the order in which they were added.
using Json = nlohmann::ordered_json;

/// Parses text from a file. Throws Error if it is malformed, or nested too deeply to be copied or printed safely.
Json parseJson(std::string_view text);

} // namespace tensorscope
