#pragma once

#include <string>

namespace tensorscope {

/// Pieces of the filter language, for those who write it.

std::string filterName(std::string_view column);
/// Any bytes as a string.
std::string filterString(std::string_view bytes);
/// Either may be empty.
std::string bothFilters(const std::string& first, const std::string& second);

} // namespace tensorscope
