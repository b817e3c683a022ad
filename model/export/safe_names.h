#pragma once

#include <set>
#include <string>

namespace tensorscope {

/// Makes names from the data fit to be names of files or of archive members: none leaves its folder, and no two meet.
class SafeNames {
public:
    enum class Slashes : std::uint8_t { Keep, Replace };

    explicit SafeNames(Slashes slashes) : m_slashes(slashes) {}
    std::string take(std::string_view name);

private:
    Slashes m_slashes;
    std::set<std::string> m_taken;
};

} // namespace tensorscope
