#include "model/analysis/summary/recount.h"

#include "model/analysis/summary/value_keys.h"

namespace tensorscope {

Recount::Recount(std::span<const std::uint64_t> keys)
{
    for (const std::uint64_t key : keys)
        m_values.try_emplace(key);
}

void Recount::add(std::span<const std::uint64_t> integers)
{
    for (const std::uint64_t integer : integers) {
        if (const auto found = m_values.find(integer); found != m_values.end())
            ++found->second.count;
    }
}

void Recount::add(std::span<const std::string_view> strings)
{
    for (const std::string_view string : strings) {
        const auto found = m_values.find(keyOfString(string));
        if (found == m_values.end())
            continue;
        if (found->second.count == 0)
            found->second = {.text = std::string(string.substr(0, longestKeptValue)), .size = string.size()};
        ++found->second.count;
    }
}

void Recount::merge(const Recount& other)
{
    for (const auto& [key, value] : other.m_values) {
        CommonValue& own = m_values[key];
        if (own.count == 0)
            own = value;
        else
            own.count += value.count;
    }
}

} // namespace tensorscope
