#include "model/export/example_encoding.h"

#include "model/data/numbers.h"
#include "proto/example.pb.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace tensorscope {
namespace {

template <typename T, typename Field>
void fillList(Values values, Field& field)
{
    if (values.size >= 2 * GiB) // The library counts in int.
        throw Error("A list of {} values is longer than an Example can hold.", values.size);
    field.Resize(static_cast<int>(values.size), 0);
    convertNumbers<T>(values, field.mutable_data());
}

void fillFeature(tensorflow::Feature& feature, Values values, const std::string& name, ExportJob& job)
{
    const auto noteLoss = [&](std::string_view what) {
        job.note(fmt::format("\"{}\" is {}, which an Example cannot hold: {}.", name, dtypeName(values.dtype), what));
    };
    if (values.dtype == DType::String) {
        tensorflow::BytesList& list = *feature.mutable_bytes_list();
        for (const std::string_view string : values.strings())
            list.add_value(string.data(), string.size());
    } else if (isInteger(values.dtype)) {
        fillList<std::int64_t>(values, *feature.mutable_int64_list()->mutable_value());
        if (values.dtype == DType::UInt64)
            noteLoss("it is written bit for bit as int64");
    } else if (isNumeric(values.dtype)) {
        const bool isComplex = kindOf(values.dtype) == Kind::Complex;
        fillList<float>(values.asRealParts(), *feature.mutable_float_list()->mutable_value());
        if (widthOf(values.dtype) > 4)
            noteLoss(isComplex ? "it is written as pairs of float32" : "it is rounded to float32");
    } else if (values.dtype != DType::Untyped) {
        noteLoss("it is written as a feature without values");
    }
}

void addFeatures(tensorflow::Features& features, const std::string& name, const Array& cell, ExportJob& job)
{
    auto& map = *features.mutable_feature();
    fillFeature(map[name], cell.values, name, job);
    const auto addPart = [&](const std::string& part, std::span<const std::int64_t> numbers) {
        fillFeature(map[name + "/" + part], valuesOf(DType::Int64, numbers), name, job);
    };
    for (std::size_t level = 0; level < cell.layout.splits.size(); ++level)
        addPart(fmt::format("row_splits_{}", level), cell.layout.splits[level]);
    if (cell.layout.sparse) {
        addPart("indices", cell.layout.sparse->indices);
        addPart("dense_shape", cell.layout.sparse->denseShape);
    }
    if (cell.layout.shape.size() > 1)
        job.note(fmt::format("\"{}\" is written as a flat list, since an Example has no shapes.", name));
}

void addCells(tensorflow::SequenceExample& example, const RowCells& cells, Row row, bool keepsSteps, ExportJob& job,
              const std::set<std::string>& featureLists = {})
{
    cells.forEachName(row, [&](RowCells::Cells named) {
        std::string name = cells.columns()[named.front().column]->name();
        const Array cell = cells.array(named.front());
        if ((!keepsSteps || cell.layout.splits.empty()) && !featureLists.contains(name))
            return addFeatures(*example.mutable_context(), name, cell, job);
        if (name.ends_with("[]"))
            name.resize(name.size() - 2);
        tensorflow::FeatureList& list = (*example.mutable_feature_lists()->mutable_feature_list())[name];
        for (const Values step : cell.layout.splits.empty() ? std::vector{cell.values} : cells.steps(named))
            fillFeature(*list.add_feature(), step, name, job);
    });
}

std::string bytesOfExample(const tensorflow::SequenceExample& example)
{
    std::string bytes;
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    if (!example.SerializeToCodedStream(&coded))
        throw Error("A record would be larger than the 2 GiB that an Example can be.");
    coded.Trim();
    return bytes;
}

/// Returns whether it was a feature list. One has "[]" after its name where the context has that name too.
bool removeColumn(tensorflow::SequenceExample& example, const std::string& name)
{
    if (example.mutable_context()->mutable_feature()->erase(name) > 0 || !example.has_feature_lists())
        return false;
    auto& lists = *example.mutable_feature_lists()->mutable_feature_list();
    return lists.erase(name) > 0 || (name.ends_with("[]") && lists.erase(name.substr(0, name.size() - 2)) > 0);
}

} // namespace

std::string encodeExample(const RowCells& cells, Row row, bool keepsSteps, ExportJob& job)
{
    tensorflow::SequenceExample example;
    example.mutable_context();
    addCells(example, cells, row, keepsSteps, job);
    return bytesOfExample(example);
}

std::string alterExample(const RecordOrigin& record, const std::vector<std::string>& replaced, const RowCells& cells,
                         Row row, ExportJob& job)
{
    tensorflow::SequenceExample example;
    if (!example.ParseFromArray(record.payload.data(), static_cast<int>(record.payload.size())))
        throw Error("Record {} is no Example, so no column of it can be set. Leave it out with a filter.",
                    record.number);
    std::set<std::string> featureLists;
    for (const std::string& name : replaced) {
        if (removeColumn(example, name))
            featureLists.insert(name);
    }
    addCells(example, cells, row, example.has_feature_lists(), job, featureLists);
    return bytesOfExample(example);
}

} // namespace tensorscope
