#include "model/analysis/checks/parser_schema.h"

#include "model/data/text.h"
#include "model/io/folder.h"

#include <absl/strings/ascii.h>

namespace tensorscope {
namespace {

std::string pythonSpecs(std::string_view variable, const std::map<std::string, FeatureSpec>& specs, bool areLists)
{
    std::string text = fmt::format("{} = {{\n", variable);
    for (const auto& [name, spec] : specs) {
        const std::string dtype = "tf." + dtypeName(spec.dtype);
        const std::string call = !spec.fixedShape ? fmt::format("VarLenFeature({})", dtype)
                                 : areLists
                                     ? fmt::format("FixedLenSequenceFeature({}, {}{})", shapeText(*spec.fixedShape),
                                                   dtype, spec.mayBeMissing ? ", allow_missing=True" : "")
                                     : fmt::format("FixedLenFeature({}, {})", shapeText(*spec.fixedShape), dtype);
        text += fmt::format("    {}: tf.io.{},\n", pythonQuoted(name), call);
    }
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

} // namespace

std::string ParserSchema::asPython(const RecordSetInfo& info) const
{
    const bool isSequence = !featureLists.empty();
    return fmt::format(R"(import tensorflow as tf

{}
{}

def parse(record):
    return {}


def load():
    paths, compressions = zip(*files)
    shards = tf.data.Dataset.from_tensor_slices((list(paths), list(compressions)))
    return shards.flat_map(tf.data.TFRecordDataset).map(parse)
)",
                       isSequence ? pythonSpecs("context_spec", features, false) + "\n" +
                                        pythonSpecs("sequence_spec", featureLists, true)
                                  : pythonSpecs("feature_spec", features, false),
                       pythonFiles(info.files),
                       isSequence ? "tf.io.parse_single_sequence_example(record, context_spec, sequence_spec)"
                                  : "tf.io.parse_single_example(record, feature_spec)");
}

} // namespace tensorscope
