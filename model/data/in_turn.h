#pragma once

#include <atomic>
#include <tbb/parallel_for.h>

namespace tensorscope {

/// Calls `visit` for each number below `count`, on all cores, starting them in rising order. Threads then work near
/// each other, and share what one has decoded.
template <typename Visit>
void forEachInTurn(std::uint64_t count, Visit visit)
{
    std::atomic<std::uint64_t> next = 0;
    tbb::parallel_for(std::uint64_t{0}, count, [&](std::uint64_t) { visit(next++); });
}

} // namespace tensorscope
