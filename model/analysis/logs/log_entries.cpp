#include "model/analysis/logs/log_entries.h"

#include "model/data/log_columns.h"
#include "model/data/text.h"
#include "model/formats/content/content_kind.h"

namespace tensorscope {

EventHeads::EventHeads(const RecordSetInfo& log, const Batch& batch) : m_cells(batch.size(), none)
{
    const Column* runs = batch.find(log.runColumn);
    const Column* steps = batch.find(log.stepColumn);
    const Column* times = batch.find(wallTimeColumn);
    const auto isPlain = [steps](const Column* column, DType dtype) {
        return column && column->dtype() == dtype && column->values().size == steps->cellCount();
    };
    if (!steps || !isPlain(steps, DType::Int64) || !isPlain(runs, DType::String) || !isPlain(times, DType::Float64))
        return;
    m_runs = runs->values().strings();
    m_steps = steps->values().as<std::int64_t>();
    m_times = times->values().as<double>();
    for (std::uint32_t cell = 0; cell < steps->cellCount(); ++cell)
        m_cells[steps->rowOf(cell)] = cell;
}

std::optional<std::string_view> tagOf(const Column& column)
{
    if (!column.name().starts_with(tagPrefix))
        return std::nullopt;
    const std::string_view tag = std::string_view(column.name()).substr(tagPrefix.size());
    const bool isKerasModel = tag == "keras" && column.dtype() == DType::String;
    if (tag.starts_with("_hparams_/") || isKerasModel)
        return std::nullopt;
    return tag;
}

std::optional<Logged> loggedKindOf(const Column& column, std::size_t cell)
{
    const Values values = column.values(cell);
    if (values.size == 0)
        return std::nullopt;
    if (isFloat(values.dtype) || isInteger(values.dtype)) {
        if (values.size == 1)
            return Logged::Number;
        const Shape shape = column.array(cell).layout.shape;
        const bool hasBuckets = values.dtype == DType::Float64 && shape.size() == 2 && shape[1] == 3;
        return hasBuckets ? std::optional(Logged::Histogram) : std::nullopt;
    }
    if (values.dtype != DType::String)
        return std::nullopt;
    const std::string_view first = values.strings().front();
    switch (mediaContent(first).kind) {
    case Content::Kind::Picture: return Logged::Picture;
    case Content::Kind::Audio: return Logged::Audio;
    default: return isUtf8(first) ? std::optional(Logged::Text) : std::nullopt;
    }
}

} // namespace tensorscope
