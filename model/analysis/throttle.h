#pragma once

#include <algorithm>
#include <chrono>

namespace tensorscope {

/// Spaces out partial results so that they come often, yet take a small share of the time.
class Throttle {
public:
    template <typename Action>
    void runIfDue(Action action)
    {
        using namespace std::chrono_literals;
        const Clock::time_point start = Clock::now();
        if (start < m_due)
            return;
        action();
        const Clock::time_point end = Clock::now();
        m_due = end + std::max<Clock::duration>(200ms, (end - start) * 10);
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point m_due = Clock::now() + std::chrono::milliseconds(100);
};

} // namespace tensorscope
