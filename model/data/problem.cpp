#include "model/data/problem.h"

#include <fmt/format.h>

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

} // namespace tensorscope
