#include "tests/support/training_files.h"

#include "proto/event.pb.h"
#include "proto/hparams.pb.h"
#include <QBuffer>
#include <QImage>
#include <fstream>

namespace tensorscope::test {
namespace {

std::string eventWith(std::int64_t step, const std::string& tag,
                      const std::function<void(tensorflow::Summary::Value&)>& fill)
{
    tensorflow::Event event;
    event.set_step(step);
    event.set_wall_time(1000 + static_cast<double>(step));
    tensorflow::Summary::Value& value = *event.mutable_summary()->add_value();
    value.set_tag(tag);
    fill(value);
    return framed({event.SerializeAsString()});
}

} // namespace

Weight noise(const Shape& shape, unsigned seed, double scale)
{
    Chance chance(seed);
    Weight weight{shape, Floats(itemCount(shape))};
    for (float& value : weight.values)
        value = static_cast<float>(chance.normal() * scale);
    return weight;
}

std::string safetensorsOf(const Weights& weights)
{
    SortedJson header = SortedJson::object();
    std::string data;
    for (const auto& [name, weight] : weights) {
        const std::size_t start = data.size();
        data += valuesOf<float>(DType::Float32, weight.values).bytes();
        header[name] = {{"dtype", "F32"},
                        {"shape", std::vector(weight.shape.begin(), weight.shape.end())},
                        {"data_offsets", {start, data.size()}}};
    }
    const std::string text = header.dump();
    const std::uint64_t size = text.size();
    return std::string(bytesOf(size)) + text + data;
}

std::string numberEvent(std::int64_t step, const std::string& tag, float value)
{
    return eventWith(step, tag, [value](auto& summary) { summary.set_simple_value(value); });
}

std::string histogramEvent(std::int64_t step, const std::string& tag, double low, double high, double count)
{
    return eventWith(step, tag, [=](auto& summary) {
        tensorflow::HistogramProto& histogram = *summary.mutable_histo();
        histogram.set_min(low);
        histogram.set_max(high);
        histogram.add_bucket_limit(high);
        histogram.add_bucket(count);
    });
}

std::string pictureEvent(std::int64_t step, const std::string& tag, QSize size)
{
    QImage picture(size, QImage::Format_RGB32);
    picture.fill(Qt::red);
    QBuffer png;
    picture.save(&png, "PNG");
    return eventWith(step, tag, [&png](auto& summary) {
        summary.mutable_image()->set_encoded_image_string(png.data().toStdString());
    });
}

std::string textEvent(std::int64_t step, const std::string& tag, const std::string& text)
{
    return eventWith(step, tag, [&text](auto& summary) {
        summary.mutable_tensor()->set_dtype(tensorflow::DT_STRING);
        summary.mutable_tensor()->add_string_val(text);
    });
}

std::string hyperparameterEvent(const std::string& name, double value)
{
    hparams::PluginContent content;
    hparams::SessionStart::Entry& entry = *content.mutable_session_start()->add_settings();
    entry.set_name(name);
    entry.mutable_value()->set_number(value);
    return eventWith(0, "_hparams_/session_start_info", [&content](auto& summary) {
        summary.mutable_metadata()->mutable_plugin_data()->set_plugin_name("hparams");
        summary.mutable_metadata()->mutable_plugin_data()->set_content(content.SerializeAsString());
    });
}

void appendToLog(const Path& run, std::string_view events)
{
    std::filesystem::create_directories(run);
    std::ofstream(run / "events.out.tfevents.1", std::ios::binary | std::ios::app) << events;
}

} // namespace tensorscope::test
