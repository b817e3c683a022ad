#include "model/analysis/checks/parser_schema.h"

#include "model/data/text.h"
#include "model/formats/framing/payload_decoder.h"
#include "model/formats/messages/text_message.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/example.pb.h"

#include <google/protobuf/text_format.h>

namespace tensorscope {
namespace {

using Configuration = tensorflow::ExampleParserConfiguration;

Configuration configurationOf(const ParserSchema& schema)
{
    Configuration configuration;
    for (const auto& [name, spec] : schema.features) {
        tensorflow::FeatureConfiguration& feature = (*configuration.mutable_feature_map())[name];
        const auto dtype = static_cast<tensorflow::DataType>(spec.dtype);
        if (!spec.fixedShape) {
            feature.mutable_var_len_feature()->set_dtype(dtype);
            continue;
        }
        tensorflow::FixedLenFeatureProto& fixed = *feature.mutable_fixed_len_feature();
        fixed.set_dtype(dtype);
        encodeShape(*spec.fixedShape, *fixed.mutable_shape());
        // A default without values is how TensorFlow marks a required feature.
        fixed.mutable_default_value()->set_dtype(dtype);
        encodeShape({0}, *fixed.mutable_default_value()->mutable_tensor_shape());
    }
    return configuration;
}

FeatureSpec specOf(const tensorflow::FeatureConfiguration& feature)
{
    const tensorflow::FixedLenFeatureProto& fixed = feature.fixed_len_feature();
    FeatureSpec spec{
        dtypeFromNumber(feature.has_fixed_len_feature() ? fixed.dtype() : feature.var_len_feature().dtype())};
    if (spec.dtype != DType::Float32 && spec.dtype != DType::Int64 && spec.dtype != DType::String)
        throw Damage("its dtype must be DT_FLOAT, DT_INT64 or DT_STRING");
    if (!feature.has_fixed_len_feature())
        return spec;
    spec.fixedShape = decodeShape(fixed.shape());
    if (fixed.default_value().ByteSizeLong() == 0)
        return spec;
    Array fallback = decodeTensor(fixed.default_value(), spec.dtype, decodeShape(fixed.default_value().tensor_shape()));
    if (fallback.values.size > 0 && fallback.values.size != itemCount(*spec.fixedShape))
        throw Damage("its default does not fill its shape {}", shapeText(*spec.fixedShape));
    if (fallback.values.size > 0)
        spec.fallback = std::move(fallback);
    return spec;
}

FeatureSpec inferSpec(const ColumnProfile& column, std::uint64_t records)
{
    FeatureSpec spec{.dtype = column.key.dtype == DType::Untyped ? DType::String : column.key.dtype,
                     .mayBeMissing = column.present < records};
    const CountRange& lengths = column.isRagged ? column.stepLengths : column.lengths;
    if (lengths.isConstant() && lengths.max > 0 && (column.isRagged || !spec.mayBeMissing))
        spec.fixedShape = lengths.max == 1 ? Shape() : Shape{static_cast<std::int64_t>(lengths.max)};
    return spec;
}

} // namespace

ParserSchema ParserSchema::infer(const RecordSetInfo& info, const DataSetProfile& profile)
{
    if (!info.payload.ends_with("Example"))
        throw Error("A parser configuration describes Examples, and these records are {}.", info.payload);
    ParserSchema schema;
    std::map<std::string, std::vector<const ColumnProfile*>> byName;
    for (const ColumnProfile& column : profile.columns) {
        if (column.key.name == undecodedColumn && !column.isFlat && !column.isRagged)
            schema.warnings.push_back(
                fmt::format("{} are not Examples, and TensorFlow may reject them.", counted(column.present, "record")));
        else if (isUtf8(column.key.name))
            byName[column.key.name].push_back(&column);
        else
            schema.warnings.push_back(
                fmt::format("The name \"{}\" is not UTF-8, so it is left out.", printable(column.key.name)));
    }
    for (const auto& [name, columns] : byName) {
        const auto isTyped = [](const ColumnProfile* column) { return column->key.dtype != DType::Untyped; };
        ColumnProfile usual = **std::ranges::max_element(columns, {}, &ColumnProfile::weight);
        if (std::ranges::count_if(columns, isTyped) > 1)
            schema.warnings.push_back(
                fmt::format("\"{}\" has more than one type. TensorFlow will reject the records in which it is not {}.",
                            printable(name), dtypeName(usual.key.dtype)));
        for (const ColumnProfile* column : columns)
            usual.stepLengths.merge(column->stepLengths);
        const std::string key =
            usual.isRagged && name.ends_with("[]") && byName.contains(name.substr(0, name.size() - 2))
                ? name.substr(0, name.size() - 2)
                : name;
        (usual.isRagged ? schema.featureLists : schema.features)[key] = inferSpec(usual, profile.records);
    }
    return schema;
}

ParserSchema ParserSchema::read(const Path& path, const Progress& progress)
{
    Configuration configuration;
    const File file(path, progress);
    // Text does not parse as a map of features, so binary can be tried first.
    const bool isBinary = file.size() < 256 * MiB && parseMessage(file.readAll(progress).view(), configuration) &&
                          !configuration.feature_map().empty();
    if (!isBinary)
        readTextMessage(file, configuration, progress);
    if (configuration.feature_map().empty())
        throw Error("{}: is not an ExampleParserConfiguration: it has no feature_map.", path.string());
    ParserSchema schema;
    for (const auto& [name, feature] : configuration.feature_map()) {
        try {
            schema.features[name] = specOf(feature);
        } catch (const Damage& damage) {
            throw Error("{}: the feature \"{}\" cannot be used: {}.", path.string(), name, damage.what());
        }
    }
    return schema;
}

std::string ParserSchema::asText() const
{
    std::string text;
    google::protobuf::TextFormat::PrintToString(configurationOf(*this), &text);
    return text;
}

std::string ParserSchema::asBinary() const
{
    return configurationOf(*this).SerializeAsString();
}

void ParserSchema::addHintsTo(ColumnHints& hints) const
{
    for (const auto& [name, spec] : features) {
        if (spec.fixedShape) {
            hints[name].shape = spec.fixedShape;
            hints[name].fallback = spec.fallback;
        }
    }
}

} // namespace tensorscope
