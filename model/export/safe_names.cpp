#include "model/export/safe_names.h"

#include "model/data/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace tensorscope {

std::string SafeNames::take(std::string_view name)
{
    const bool isFileName = m_slashes == Slashes::Replace;
    std::string text = printable(name, isFileName ? 40 : 10'000);
    const std::string_view forbidden = isFileName ? "\\/:*?\"<>| " : "\\";
    std::ranges::replace_if(text, [forbidden](char c) { return forbidden.find(c) != std::string_view::npos; }, '_');
    std::vector<std::string> parts = absl::StrSplit(text, '/');
    for (std::string& part : parts) {
        if (part.empty() || part == "." || part == "..")
            part.assign(std::max<std::size_t>(part.size(), 1), '_');
    }
    if (parts.front().size() >= 2 && parts.front()[1] == ':') // A drive, to Windows.
        parts.front()[1] = '_';

    // Some file systems ignore case.
    const std::string safe = absl::StrJoin(parts, "/");
    std::string unique = safe;
    for (int copy = 2; !m_taken.insert(isFileName ? absl::AsciiStrToLower(unique) : unique).second; ++copy)
        unique = fmt::format("{}_{}", safe, copy);
    return unique;
}

} // namespace tensorscope
