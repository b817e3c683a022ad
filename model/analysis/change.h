#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tensorscope {

/// How a column or a tensor differs between two sources, A and B.
enum class Change : std::uint8_t { Same, Changed, OnlyInA, OnlyInB, OtherShape, OtherDType, Unsupported, Close };

inline constexpr std::array changeNames = {"same",  "changed", "only_a",      "only_b",
                                           "shape", "dtype",   "unsupported", "close"};

inline std::string_view changeName(Change change)
{
    return changeNames.at(static_cast<std::size_t>(change));
}

} // namespace tensorscope
