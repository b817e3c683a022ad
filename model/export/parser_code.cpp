#include "model/export/parser_code.h"

#include "model/data/text.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/path.h"

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>

namespace tensorscope {
namespace {

std::string pythonSpec(const FeatureSpec& spec, bool isList)
{
    const std::string dtype = "tf." + dtypeName(spec.dtype);
    if (!spec.fixedShape)
        return fmt::format("VarLenFeature({})", dtype);
    if (!isList)
        return fmt::format("FixedLenFeature({}, {})", shapeText(*spec.fixedShape), dtype);
    return fmt::format("FixedLenSequenceFeature({}, {}{})", shapeText(*spec.fixedShape), dtype,
                       spec.mayBeMissing ? ", allow_missing=True" : "");
}

std::string pythonSpecs(std::string_view variable, const std::map<std::string, FeatureSpec>& specs, bool areLists)
{
    std::string text = fmt::format("{} = {{\n", variable);
    for (const auto& [name, spec] : specs)
        text += fmt::format("    {}: tf.io.{},\n", pythonQuoted(name), pythonSpec(spec, areLists));
    return text + "}\n";
}

std::string pythonFiles(const std::vector<RecordFile>& files)
{
    std::string text = "files = [\n";
    for (const auto& [file, codec] : files) {
        const std::string compression =
            codec == Codec::None ? "" : absl::AsciiStrToUpper(std::string(codecName(codec)));
        text += fmt::format("    ({}, \"{}\"),\n", pythonQuoted(fullPath(file.path()).string()), compression);
    }
    return text + "]\n";
}

/// The numbers at which runs of selected records start and end, in turns.
std::vector<RecordNumber> boundsOfRuns(const RecordSet& records, Progress& progress)
{
    constexpr std::size_t mostRuns = 100'000;
    std::vector<RecordNumber> bounds;
    const auto work = [&bounds](const Batch& batch) {
        return [&bounds, origins = batch.records] {
            for (const RecordOrigin& origin : origins) {
                if (bounds.empty() || bounds.back() != origin.number)
                    bounds.insert(bounds.end(), 2, origin.number);
                ++bounds.back();
            }
            if (bounds.size() > 2 * mostRuns)
                throw Error(
                    "The selection is too scattered to be listed in Python. Export it, and describe that copy.");
            return true;
        };
    };
    records.scan({.columns = ColumnChoice::only({})}, work, progress);
    return bounds;
}

std::string pythonSelection(const std::vector<RecordNumber>& bounds)
{
    std::string text = "\n# The selected records, by their numbers: from each even entry up to the next.\nbounds = [\n";
    for (std::size_t first = 0; first < bounds.size(); first += 10)
        text += fmt::format(
            "    {},\n",
            fmt::join(std::span(bounds).subspan(first, std::min<std::size_t>(10, bounds.size() - first)), ", "));
    return text + R"(]


def is_selected(number, _record):
    return tf.searchsorted(tf.constant(bounds, tf.int64), [number], side="right")[0] % 2 == 1
)";
}

/// The dtype of the serialized tensors in a column, going by the first.
std::optional<DType> serializedDType(const RecordSet& records, const std::string& name, Progress& progress)
{
    std::optional<DType> dtype;
    const auto work = [&](const Batch& batch) {
        const Column* column = batch.find(name);
        const bool hasBytes = column && column->dtype() == DType::String && column->values().size > 0;
        const std::optional<Array> tensor = hasBytes ? parseTensor(column->values().strings().front()) : std::nullopt;
        return [&dtype, own = tensor ? std::optional(tensor->dtype()) : std::nullopt] {
            dtype = own;
            return !dtype;
        };
    };
    records.scan({.columns = ColumnChoice::only({name})}, work, progress);
    return dtype;
}

/// An expression for the decoded feature; empty unless every record has it in one piece.
std::string pythonDecoding(const Decoding& decoding, const ParserSchema& schema, const RecordSet& records,
                           Progress& progress)
{
    const auto isScalar = [&schema](const std::string& name) {
        const auto spec = schema.features.find(name);
        return spec != schema.features.end() && spec->second.fixedShape == Shape();
    };
    const auto found = schema.features.find(decoding.column);
    if (found == schema.features.end() || !std::ranges::all_of(decoding.sizeColumns(), isScalar))
        return {};
    const FeatureSpec& spec = found->second;
    if (spec.dtype == DType::String && !isScalar(decoding.column))
        return {};

    std::string value = fmt::format("features[{}]", pythonQuoted(decoding.column));
    if (!decoding.dtype) {
        const std::optional<DType> dtype = serializedDType(records, decoding.column, progress);
        return dtype ? fmt::format("tf.io.parse_tensor({}, tf.{})", value, dtypeName(*dtype)) : "";
    }
    if (decoding.isDeflated)
        value = fmt::format("tf.io.decode_compressed({}, \"ZLIB\")", value);
    if (!spec.fixedShape)
        value += ".values";
    value = fmt::format("tf.{}({}, tf.{})", spec.dtype == DType::String ? "io.decode_raw" : "cast", value,
                        dtypeName(*decoding.dtype));
    std::vector<std::string> sizes;
    for (const Decoding::Size& size : decoding.shape) {
        const auto* name = std::get_if<std::string>(&size);
        sizes.push_back(name ? fmt::format("features[{}]", pythonQuoted(*name))
                             : std::to_string(std::get<std::int64_t>(size)));
    }
    return fmt::format("tf.reshape({}, [{}])", value, fmt::join(sizes, ", "));
}

std::string pythonParse(ParserSchema& schema, const std::vector<Decoding>& decodings, const RecordSet& records,
                        Progress& progress)
{
    const bool isSequence = !schema.featureLists.empty();
    const std::string_view call = isSequence
                                      ? "tf.io.parse_single_sequence_example(record, context_spec, sequence_spec)"
                                      : "tf.io.parse_single_example(record, feature_spec)";
    std::string steps;
    for (const Decoding& decoding : latestForEachColumn(decodings)) {
        const std::string value = pythonDecoding(decoding, schema, records, progress);
        if (value.empty())
            schema.warnings.push_back(
                fmt::format("The Python leaves \"{}\" as it is stored, since not every record has it in one piece.",
                            decoding.column));
        else
            steps += fmt::format("    features[{}] = {}\n", pythonQuoted(decoding.column), value);
    }
    if (steps.empty())
        return fmt::format("    return {}\n", call);
    return fmt::format("    {0} = {1}\n{2}    return {0}\n", isSequence ? "features, sequences" : "features", call,
                       steps);
}

std::string pythonReading(const RecordSetInfo& info)
{
    if (!info.pythonReader.empty())
        return info.pythonReader + "    return records";
    return R"(    paths, compressions = zip(*files)
    shards = tf.data.Dataset.from_tensor_slices((list(paths), list(compressions)))
    return shards.flat_map(tf.data.TFRecordDataset))";
}

std::string pythonModule(ParserSchema& schema, const std::vector<Decoding>& decodings, const RecordSet& records,
                         Progress& progress)
{
    const bool isSelection = !records.info().selectedBy.empty();
    const std::string specs = schema.featureLists.empty() ? pythonSpecs("feature_spec", schema.features, false)
                                                          : pythonSpecs("context_spec", schema.features, false) + "\n" +
                                                                pythonSpecs("sequence_spec", schema.featureLists, true);
    return fmt::format(
        R"(import tensorflow as tf

{}
{}{}

def parse(record):
{}

def load():
{}{}
)",
        specs, pythonFiles(records.info().files), isSelection ? pythonSelection(boundsOfRuns(records, progress)) : "",
        pythonParse(schema, decodings, records, progress), pythonReading(records.info()),
        isSelection ? ".enumerate().filter(is_selected).map(lambda _, record: parse(record))" : ".map(parse)");
}

} // namespace

WrittenSchema writeSchema(const RecordSet& records, const std::vector<Decoding>& decodings, SchemaForm form,
                          Progress& progress)
{
    const RecordSetInfo& info = records.info();
    if (!info.pythonLoader.empty()) {
        if (form != SchemaForm::Python)
            throw Error({ErrorCode::PythonNeeded}, "A snapshot needs no parser configuration.");
        if (info.selectedBy.empty() && !info.hasChosenColumns && decodings.empty())
            return {info.pythonLoader};
        return {info.pythonLoader, {"The Python loads the whole snapshot as it is stored, not this selection."}};
    }

    const DataSetProfile profile = profileRecords(records, ColumnChoice::all(), progress);
    ParserSchema schema = ParserSchema::infer(info, profile);
    std::string content;
    if (form == SchemaForm::Python) {
        content = pythonModule(schema, decodings, records, progress);
    } else {
        content = form == SchemaForm::Text ? schema.asText() : schema.asBinary();
        if (!schema.featureLists.empty())
            schema.warnings.emplace_back("A parser configuration has no place for feature lists, so this is only the "
                                         "context. The Python has both.");
    }
    return {content, schema.warnings, profile.report.problems};
}

} // namespace tensorscope
