#pragma once

#include "model/data/number.h"
#include <optional>
#include <string>

namespace tensorscope {

/// A timestamp counts seconds, milliseconds, microseconds or nanoseconds since 1970. Its size tells which, for any date
/// from 1974 to 5000.
Number secondsOfTimestamp(const Number& timestamp);
/// "2026-09-21T14:13:20Z", with a fraction if there is one. What is no date stays a number.
std::string timestampText(const Number& timestamp);
/// For an axis that spans from `low` to `high`: the day, or the time where that tells its ticks apart.
std::string timestampTick(const Number& timestamp, const Number& low, const Number& high);
/// Of "2026-09-21", with or without a time, in UTC.
std::optional<Number> secondsOfDate(const std::string& text);

} // namespace tensorscope
