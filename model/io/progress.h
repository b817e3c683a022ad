#pragma once

#include "model/io/error.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace tensorscope {

/// How far a piece of work has come, and the wish to stop it. Safe on any thread; cancel() also in a signal handler.
class Progress {
public:
    /// Starts a pass of `total` units, usually bytes.
    void begin(std::uint64_t total)
    {
        m_done = 0;
        m_total = total;
    }

    /// Throws Cancelled if the work should stop.
    void advance(std::uint64_t amount)
    {
        m_done += amount;
        throwIfCancelled();
    }

    void throwIfCancelled() const
    {
        if (m_cancelled)
            throw Cancelled();
    }

    void cancel() { m_cancelled = true; }
    bool isCancelled() const { return m_cancelled; }

    double fraction() const
    {
        const std::uint64_t total = m_total;
        return total == 0 ? 0.0 : std::min(1.0, static_cast<double>(m_done) / static_cast<double>(total));
    }

private:
    std::atomic<std::uint64_t> m_done = 0;
    std::atomic<std::uint64_t> m_total = 0;
    std::atomic<bool> m_cancelled = false;
};

} // namespace tensorscope
