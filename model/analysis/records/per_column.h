#pragma once

#include "model/analysis/records/column_order.h"
#include "model/data/text.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/task_arena.h>

#include <deque>
#include <mutex>

namespace tensorscope {

/// One mergeable State for each column of a scan, which all cores may add to at once.
///
/// The first columns have a State for each core, so that no core waits. The rest share one, so that memory does not
/// grow with columns times cores; with that many columns, two cores are seldom at the same one.
template <typename State>
class PerColumn {
public:
    explicit PerColumn(std::function<State(const ColumnKey&)> create) : m_create(std::move(create)) {}

    /// Calls `add` with each of the batch's columns and its State.
    template <typename Add>
    void add(const Batch& batch, Add add)
    {
        const std::vector<Lane*> lanes = lanesFor(batch);
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            const std::scoped_lock lock(lanes[i]->mutex);
            if (!lanes[i]->state)
                lanes[i]->state.emplace(m_create(batch.columns[i]->key()));
            add(*batch.columns[i], *lanes[i]->state);
        }
    }

    /// Calls `visit` with each column's key and merged State, in order. It may run while others add.
    template <typename Visit>
    void forEach(const ColumnOrder& order, Visit visit)
    {
        std::unique_lock lock(m_mutex);
        std::vector<std::pair<ColumnKey, std::span<Lane>>> columns;
        for (auto& [key, lanes] : m_columns)
            columns.emplace_back(key, lanes);
        lock.unlock();
        std::ranges::sort(columns, std::cref(order),
                          [](const auto& column) -> const ColumnKey& { return column.first; });
        for (const auto& [key, lanes] : columns) {
            State merged = m_create(key);
            for (Lane& lane : lanes) {
                const std::scoped_lock laneLock(lane.mutex);
                if (lane.state)
                    merged.merge(*lane.state);
            }
            visit(key, merged);
        }
    }

private:
    struct alignas(64) Lane {
        std::mutex mutex;
        std::optional<State> state;
    };

    std::vector<Lane*> lanesFor(const Batch& batch)
    {
        constexpr std::size_t unsharedColumns = 256;
        const auto core = static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
        std::vector<Lane*> found;
        const std::scoped_lock lock(m_mutex);
        for (const auto& column : batch.columns) {
            std::vector<Lane>& lanes = m_columns[column->key()];
            if (m_columns.size() > maxColumns)
                refuseColumn(column->name());
            if (lanes.empty())
                lanes = std::vector<Lane>(
                    m_columns.size() <= unsharedColumns ? std::min(tbb::this_task_arena::max_concurrency(), 16) : 1);
            found.push_back(&lanes[core % lanes.size()]);
        }
        return found;
    }

    std::function<State(const ColumnKey&)> m_create;
    std::mutex m_mutex;
    absl::flat_hash_map<ColumnKey, std::vector<Lane>> m_columns;
};

} // namespace tensorscope
