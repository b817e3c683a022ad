#include "model/formats/events/event_decoder.h"

#include "model/formats/tensor_proto/tensor_proto.h"

#include "model/data/log_columns.h"
#include "proto/hparams.pb.h"
#include <absl/strings/ascii.h>

namespace tensorscope {
namespace {

using Value = tensorflow::Summary::Value;

template <typename T>
Array scalarOf(DType dtype, const T& value)
{
    return {valuesOf(dtype, std::span(&value, 1)), {}, nullptr};
}

template <typename T>
void addScalar(Column* column, Row row, const T& value)
{
    if (!column)
        return;
    column->items().append(bytesOf(value));
    column->endCell(row, Layout());
}

/// TF1 stores upper edges, the last of which is the largest double.
Array histogramRows(const tensorflow::HistogramProto& histogram)
{
    Buffer rows;
    const int count = std::min(histogram.bucket_size(), histogram.bucket_limit_size());
    const auto clamped = [&](double edge) { return std::max(histogram.min(), std::min(edge, histogram.max())); };
    for (int i = 0; i < count; ++i) {
        const double left = i == 0 ? histogram.min() : clamped(histogram.bucket_limit(i - 1));
        rows.append(bytesOf(std::array{left, clamped(histogram.bucket_limit(i)), histogram.bucket(i)}));
    }
    return Array::owning(DType::Float64, {count, 3}, std::move(rows));
}

/// TF2 puts a width and a height before its pictures. The TF1 writer names the plugin only once for each tag, so the
/// content has to decide.
bool startsWithPictureSize(const Array& tensor)
{
    const auto isSize = [](std::string_view text) {
        return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
    };
    const std::span items = tensor.values.strings();
    return tensor.dtype() == DType::String && tensor.layout.shape.size() == 1 && items.size() > 2 && isSize(items[0]) &&
           isSize(items[1]) && items[2].starts_with("\x89PNG");
}

std::optional<Array> arrayOfValue(const Value& value)
{
    switch (value.value_case()) {
    case Value::kImage: return Array::ofStrings({value.image().encoded_image_string()}, {1});
    case Value::kAudio: return Array::ofStrings({value.audio().encoded_audio_string()}, {1});
    case Value::kHisto: return histogramRows(value.histo());
    case Value::kObsoleteOldStyleHistogram: return Array::ofStrings({value.obsolete_old_style_histogram()}, {});
    case Value::kTensor: break;
    default: return std::nullopt;
    }
    Array tensor = decodeTensor(value.tensor());
    if (startsWithPictureSize(tensor)) {
        tensor.values = tensor.values.slice(2, tensor.values.size - 2);
        tensor.layout = Layout::list(tensor.values.size);
    }
    return tensor;
}

} // namespace

EventDecoder::EventDecoder(const ColumnChoice& choice, std::shared_ptr<const std::vector<std::string>> runs)
    : PayloadDecoder(choice), m_runs(std::move(runs)), m_run(column("run", DType::String)),
      m_step(column("step", DType::Int64)), m_wallTime(column(wallTimeColumn, DType::Float64)),
      m_tags(column("tag", DType::String))
{
}

bool EventDecoder::decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames)
{
    if (!parseMessage(frames.front(), m_event))
        return false;
    if (row == 0 && m_columnOfTag.size() > maxColumns) // No cell points into it any more.
        m_columnOfTag.clear();
    addScalar(m_run, row, std::string_view((*m_runs)[origin.file]));
    addScalar(m_step, row, m_event.step());
    addScalar(m_wallTime, row, m_event.wall_time());

    for (const Value& value : m_event.summary().value()) {
        const std::string& name = columnOfTag(value.tag().empty() ? value.node_name() : value.tag());
        if (m_tags)
            m_tags->items().append(bytesOf(std::string_view(name).substr(tagPrefix.size())));
        if (value.metadata().plugin_data().plugin_name() == "hparams")
            addHyperparameters(row, value.metadata().plugin_data().content());
        try {
            if (value.value_case() == Value::kSimpleValue)
                add(row, name, scalarOf(DType::Float32, value.simple_value()));
            else if (const std::optional<Array> content = wants(name) ? arrayOfValue(value) : std::nullopt)
                add(row, name, *content);
        } catch (const PastLimit&) {
            throw;
        } catch (const Damage&) {
            return false;
        }
    }
    if (m_tags && m_event.summary().value_size() > 0)
        m_tags->endCell(row);
    addText(row, "file_version", m_event.file_version());
    addText(row, "graph_def", m_event.graph_def());
    addText(row, "meta_graph_def", m_event.meta_graph_def());
    addText(row, "log_message", m_event.log_message().message());
    addText(row, "run_metadata", m_event.tagged_run_metadata().run_metadata());
    if (m_event.has_session_log())
        addText(row, "session_log", m_event.session_log().ShortDebugString());
    return true;
}

const std::string& EventDecoder::columnOfTag(const std::string& tag)
{
    const auto [entry, isNew] = m_columnOfTag.try_emplace(tag);
    if (isNew)
        entry->second = std::string(tagPrefix) + tag;
    return entry->second;
}

void EventDecoder::addHyperparameters(Row row, const std::string& content)
{
    hparams::PluginContent parsed;
    if (!parseMessage(content, parsed))
        return;
    for (const hparams::SessionStart::Entry& entry : parsed.session_start().settings()) {
        const std::string name = std::string(hyperparameterPrefix) + entry.name();
        const hparams::Setting& value = entry.value();
        if (value.has_number())
            add(row, name, scalarOf(DType::Float64, value.number()));
        else if (value.has_flag())
            add(row, name, scalarOf(DType::Bool, value.flag()));
        else if (value.has_text())
            add(row, name, Array::ofStrings({value.text()}, {}));
    }
}

void EventDecoder::addText(Row row, std::string_view name, const std::string& text)
{
    if (!text.empty() && wants(name))
        add(row, name, Array::ofStrings({text}, {}));
}

} // namespace tensorscope
