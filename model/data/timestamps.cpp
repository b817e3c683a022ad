#include "model/data/timestamps.h"

#include "model/data/text.h"
#include <absl/strings/numbers.h>
#include <chrono>
#include <re2/re2.h>

namespace tensorscope {
namespace {

std::int64_t ticksInSecond(const Number& timestamp)
{
    std::int64_t ticks = 1;
    while (ticks < 1'000'000'000 && timestamp.abs() >= Number(100'000'000'000) * ticks)
        ticks *= 1000;
    return ticks;
}

} // namespace

Number secondsOfTimestamp(const Number& timestamp)
{
    return timestamp / ticksInSecond(timestamp);
}

std::string timestampText(const Number& timestamp)
{
    using namespace std::chrono;
    if (const Number whole = secondsOfTimestamp(timestamp); !(whole > -6e10 && whole < 1e11))
        return rounded(timestamp);
    const std::int64_t ticks = ticksInSecond(timestamp);
    const Number rest = timestamp % ticks;
    const sys_seconds moment{seconds(static_cast<std::int64_t>(((timestamp - rest) / ticks).round()))};
    const year_month_day date(floor<days>(moment));
    const hh_mm_ss time(moment - floor<days>(moment));
    // A float has no more digits than microseconds.
    const auto nanoseconds = static_cast<std::int64_t>(rest * (1'000'000'000 / ticks));
    std::string fraction = fmt::format(".{:09}", nanoseconds).substr(0, rest.isInteger() ? 10 : 7);
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, time.hours().count(), time.minutes().count(), time.seconds().count(),
                       fraction);
}

std::string timestampTick(const Number& timestamp, const Number& low, const Number& high)
{
    const std::string text = timestampText(timestamp);
    const Number seconds = secondsOfTimestamp(high) - secondsOfTimestamp(low);
    if (!text.ends_with('Z'))
        return text;
    if (seconds > 14 * 86'400)
        return text.substr(0, 10);
    return seconds > 3600 ? text.substr(5, 5) + ' ' + text.substr(11, 5) : text.substr(11, 8);
}

std::optional<Number> secondsOfDate(const std::string& text)
{
    static const RE2 form(R"((\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?Z?)?)");
    int year = 0;
    unsigned month = 0;
    unsigned day = 0;
    std::string hour;
    std::string minute;
    std::string second;
    if (!RE2::FullMatch(text, form, &year, &month, &day, &hour, &minute, &second))
        return std::nullopt;
    const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
    if (!date.ok())
        return std::nullopt;
    const auto numberOf = [](const std::string& digits) {
        double number = 0;
        return absl::SimpleAtod(digits, &number) ? number : 0;
    };
    const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    return ((days * 24 + numberOf(hour)) * 60 + numberOf(minute)) * 60 + numberOf(second);
}

} // namespace tensorscope
