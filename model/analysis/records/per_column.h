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
/// Few columns have a State for each core, so that no core waits. Many share them, so that memory does not grow with
/// columns times cores; a core that finds one in use goes on to the others first.
template <typename State>
class PerColumn {
public:
    explicit PerColumn(std::function<State(const ColumnKey&)> create) : m_create(std::move(create)) {}

    /// Calls `add` with each of the batch's columns and its State.
    template <typename Add>
    void add(const Batch& batch, Add add)
    {
        const std::vector<Lane*> lanes = lanesFor(batch);
        const auto addLocked = [&](std::size_t i) {
            if (!lanes[i]->state)
                lanes[i]->state.emplace(m_create(batch.columns[i]->key()));
            add(*batch.columns[i], *lanes[i]->state);
        };
        std::vector<std::size_t> busy;
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            if (const std::unique_lock lock(lanes[i]->mutex, std::try_to_lock); lock)
                addLocked(i);
            else
                busy.push_back(i);
        }
        for (const std::size_t i : busy) {
            const std::scoped_lock lock(lanes[i]->mutex);
            addLocked(i);
        }
    }

    /// Calls `visit` with each column's key and merged State, in order. It may run while others add.
    template <typename Visit>
    void forEach(const ColumnOrder& order, Visit visit)
    {
        for (const ColumnKey& key : keys(order))
            visit(key, merged(key));
    }

    std::vector<ColumnKey> keys(const ColumnOrder& order)
    {
        std::vector<ColumnKey> all;
        const std::scoped_lock lock(m_mutex);
        for (const auto& [key, lanes] : m_columns)
            all.push_back(key);
        std::ranges::sort(all, std::cref(order));
        return all;
    }

    State merged(const ColumnKey& key)
    {
        State all = m_create(key);
        for (Lane& lane : lanesOf(key)) {
            const std::scoped_lock lock(lane.mutex);
            if (lane.state)
                all.merge(*lane.state);
        }
        return all;
    }

    /// The same without copies, once nothing more is to be added.
    State take(const ColumnKey& key)
    {
        std::optional<State> all;
        for (Lane& lane : lanesOf(key)) {
            if (lane.state && all)
                all->merge(*lane.state);
            else if (lane.state)
                all = std::move(lane.state);
            lane.state.reset();
        }
        return all ? std::move(*all) : m_create(key);
    }

private:
    struct alignas(64) Lane {
        std::mutex mutex;
        std::optional<State> state;
    };

    std::span<Lane> lanesOf(const ColumnKey& key)
    {
        const std::scoped_lock lock(m_mutex);
        return m_columns[key];
    }

    std::vector<Lane*> lanesFor(const Batch& batch)
    {
        constexpr std::size_t mostLanes = 128;
        const auto cores = static_cast<std::size_t>(std::min(tbb::this_task_arena::max_concurrency(), 16));
        const auto core = static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
        std::vector<Lane*> found;
        const std::scoped_lock lock(m_mutex);
        for (const auto& column : batch.columns) {
            std::vector<Lane>& lanes = m_columns[column->key()];
            if (m_columns.size() > maxColumns)
                refuseColumn(column->name());
            if (lanes.empty())
                lanes = std::vector<Lane>(
                    std::clamp<std::size_t>(mostLanes / std::max(m_columns.size(), batch.columns.size()), 1, cores));
            found.push_back(&lanes[core % lanes.size()]);
        }
        return found;
    }

    std::function<State(const ColumnKey&)> m_create;
    std::mutex m_mutex;
    absl::flat_hash_map<ColumnKey, std::vector<Lane>> m_columns;
};

} // namespace tensorscope
