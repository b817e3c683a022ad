#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <vector>

namespace tensorscope {

/// Works on tasks on all cores, with only a few under way at a time.
///
/// `start` fills in a fresh Task, or returns false when there are no more. `work` runs on many at once. `start` and
/// `finish` each take one at a time, in the same order.
template <typename Task, typename Start, typename Work, typename Finish>
void workInOrder(Start start, Work work, Finish finish)
{
    // The pipeline would leak tasks of its own if a stage threw.
    std::vector<Task> ring(std::min(tbb::this_task_arena::max_concurrency(), 8) + 1);
    std::size_t started = 0;
    const auto startNext = [&](tbb::flow_control& control) {
        Task& task = ring[started++ % ring.size()];
        if (!start(task))
            control.stop();
        return &task;
    };
    const auto workOn = [&work](Task* task) {
        work(*task);
        return task;
    };
    const auto finishAndClear = [&finish](Task* task) {
        finish(*task);
        *task = Task();
    };
    tbb::parallel_pipeline(ring.size(),
                           tbb::make_filter<void, Task*>(tbb::filter_mode::serial_in_order, startNext) &
                               tbb::make_filter<Task*, Task*>(tbb::filter_mode::parallel, workOn) &
                               tbb::make_filter<Task*, void>(tbb::filter_mode::serial_in_order, finishAndClear));
}

} // namespace tensorscope
