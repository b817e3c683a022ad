#pragma once

#include <string_view>

/// The columns of a training log, beside those that its RecordSetInfo names.
namespace tensorscope {

inline constexpr std::string_view wallTimeColumn = "wall_time";
/// Each tag has a column of its own, named so.
inline constexpr std::string_view tagPrefix = "summary/";
inline constexpr std::string_view hyperparameterPrefix = "hparams/";

} // namespace tensorscope
