#pragma once

#include "model/analysis/logs/log.h"

namespace tensorscope {

/// The run, the step and the time of each event of a batch.
class EventHeads {
public:
    EventHeads(const RecordSetInfo& log, const Batch& batch);

    /// False for a damaged record, or one that is no event.
    bool has(Row row) const { return m_cells[row] != none; }
    std::string_view run(Row row) const { return m_runs[m_cells[row]]; }
    Moment moment(Row row) const { return {m_steps[m_cells[row]], m_times[m_cells[row]]}; }

private:
    static constexpr std::uint32_t none = ~0U;

    std::vector<std::uint32_t> m_cells;
    std::span<const std::string_view> m_runs;
    std::span<const std::int64_t> m_steps;
    std::span<const double> m_times;
};

/// Nothing for a column of another kind, or for a tag that only a plugin of TensorBoard's has a use for.
std::optional<std::string_view> tagOf(const Column& column);

/// What a cell of a tag's column holds, going by its content.
std::optional<Logged> loggedKindOf(const Column& column, std::size_t cell);

} // namespace tensorscope
