#include "model/data/problem.h"

#include <fmt/format.h>
#include <set>

namespace tensorscope {

std::string Problem::text() const
{
    std::string place = file.string();
    if (record)
        place += fmt::format(", record {}", *record);
    if (tensor)
        place += fmt::format(", tensor {}", *tensor);
    if (offset)
        place += fmt::format(", offset {}", *offset);
    return fmt::format("{}: {}", place, message);
}

Problem Problem::of(const Error& error, const Path& file)
{
    const std::string& subject = error.fields().subject;
    return {.file = subject.empty() ? file : Path(subject), .message = error.reason()};
}

void dropRepeats(std::vector<Problem>& problems)
{
    std::set<std::string> seen;
    std::erase_if(problems, [&seen](const Problem& problem) {
        return !problem.record && !problem.tensor && !seen.insert(problem.text()).second;
    });
}

} // namespace tensorscope
