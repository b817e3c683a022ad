#include "model/formats/tfrecord/record_files.h"

#include "model/formats/array_record/array_records.h"
#include "model/formats/array_record/riegeli.h"
#include "model/formats/data_service/journal.h"
#include "model/formats/events/event_log.h"
#include "model/formats/example/example_decoder.h"
#include "model/formats/example/example_list.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/framing/record_file_list.h"
#include "model/formats/id_names/id_names.h"
#include "model/formats/messages/bare_fields.h"
#include "model/formats/messages/message_records.h"
#include "model/formats/tensor_proto/tensor_decoder.h"
#include "model/formats/tfds/tfds_folder.h"
#include "model/formats/tfrecord/earth_engine.h"
#include "model/formats/tfrecord/shard_names.h"

namespace tensorscope {
namespace {

bool isTensor(std::string_view payload)
try {
    return parseTensorOrRefuse(payload).has_value();
} catch (const PastLimit&) {
    return true;
}

/// The type that most of the first records have, as a name that --as takes.
std::string detectPayload(const std::vector<std::string>& payloads, const Path& firstFile)
{
    std::size_t telling = 0;
    std::size_t examples = 0;
    std::size_t tensors = 0;
    std::size_t lists = 0;
    bool hasSequences = false;
    for (const std::string& payload : payloads) {
        const ExampleLikeness likeness = exampleLikeness(payload);
        telling += likeness == ExampleLikeness::Empty ? 0 : 1;
        examples += likeness >= ExampleLikeness::Example ? 1 : 0;
        tensors += likeness == ExampleLikeness::No && isTensor(payload) ? 1 : 0;
        lists += likeness == ExampleLikeness::No && isExampleList(payload) ? 1 : 0;
        hasSequences |= likeness == ExampleLikeness::SequenceExample;
    }
    if (examples * 2 >= telling)
        return hasSequences ? "tensorflow.SequenceExample" : "tensorflow.Example";
    if (lists * 2 >= telling)
        return std::string(exampleListType);
    if (tensors * 2 >= telling)
        return "tensorflow.TensorProto";
    return isStoredDataset(firstFile, payloads.front()) ? "tensorflow.data.DatasetDef" : "bytes";
}

/// A ruined shard among them counts as one too. Throws Error if there are TFRecord files as well.
bool areArrayRecords(const std::vector<RecordFile>& files, const Progress& progress)
{
    const auto isOne = [](const RecordFile& each) { return riegeli::hasSignature(each.file); };
    if (std::ranges::none_of(files, isOne))
        return false;
    for (const RecordFile& each : files) {
        if (!isOne(each) && each.file.size() > 0 && detectCodec(each.file, progress))
            throw Error(about(each.file.path()),
                        "is a TFRecord file among ArrayRecord files. Open each kind by itself, with a glob.");
    }
    return true;
}

void chooseDecoder(FramedFormat& format, DecodeAs as, bool isArrayRecord, Survey& survey)
{
    constexpr std::size_t sampleSize = 32;
    const std::vector<RecordFile>& files = format.info.files;
    std::vector<std::string> payloads;
    if (isArrayRecord)
        payloads = sampleArrayRecords(files, sampleSize, survey.progress());
    else if (as.type.empty())
        payloads = samplePayloads(files, Framing::Checked, sampleSize, survey.progress());
    if (as.type.empty())
        as.type = detectPayload(payloads, files.front().file.path());
    format.info.payload = as.type.substr(as.type.rfind('.') + 1);
    const bool isList = as.type == exampleListType && as.definitions.empty();
    format.info.hasFeatureLists = isList || format.info.payload.ends_with("Example");
    format.info.areStepsInTime = !isList;
    if (format.info.payload == "Example" && !payloads.empty() && payloads.front().contains("steps/"))
        format.info.stepColumns = {"steps/"}; // RLDS, even without its metadata.
    if (as.type == "bytes")
        format.decoder = decoderFactory<PayloadDecoder>();
    else if (as.type == bareFieldsType && as.definitions.empty())
        format.decoder = decoderFactory<BareFieldsDecoder>();
    else if (isList)
        format.decoder = decoderFactory<ExampleListDecoder>();
    else if (as.type == "tensorflow.Example" || as.type == "tensorflow.SequenceExample")
        format.decoder = decoderFactory<ExampleDecoder>();
    else if (as.type == "tensorflow.TensorProto")
        format.decoder = decoderFactory<TensorDecoder>();
    else
        decodeAsMessages(format, as, survey);
}

void addLabelMap(const Path& folder, RecordSetInfo& info, Survey& survey)
{
    const Path path = folder / "label_map.pbtxt";
    if (!survey.isFile(path))
        return;
    info.otherInputs.push_back(path);
    try {
        const std::shared_ptr<const IdNames> names = readIdNames(path, IdNames::Use::Labels, survey.progress());
        info.hints["image/object/class/label"].names = names;
        info.hints["image/segmentation/class/encoded"].names = names;
    } catch (const Error& error) {
        info.warnings.emplace_back(error.what());
    }
}

/// Writing a data set again in another number of shards leaves the old ones beside the new.
void warnOfMixedShards(const std::vector<Path>& paths, RecordSetInfo& info)
{
    std::map<std::string, std::set<std::uint64_t>> totals;
    for (const Path& path : paths) {
        if (const std::optional<ShardName> name = parseShardName(path))
            totals[name->before].insert(name->total);
    }
    for (const auto& [stem, counts] : totals) {
        if (counts.size() > 1)
            info.warnings.push_back(
                fmt::format("{}*: has both a set of {} shards and one of {}. One may be left from an earlier run.",
                            stem, *counts.begin(), *counts.rbegin()));
    }
}

} // namespace

IndexedRecordsPtr openRecordFiles(const RecordFiles& files, const DecodeAs& as, Survey& survey)
{
    FramedFormat format{.info = {.format = "TFRecord", .problems = files.problems}};
    if (files.expectsAllShards)
        std::ranges::move(missingShards(files.paths, survey), std::back_inserter(format.info.problems));
    warnOfMixedShards(files.paths, format.info);
    addRecordFiles(files.paths, format.info, survey);
    const bool isArrayRecord = areArrayRecords(format.info.files, survey.progress());
    if (isArrayRecord)
        format.info.format = "ArrayRecord";
    chooseDecoder(format, as, isArrayRecord, survey);
    const Path folder = folderOf(files.paths.front());
    addLabelMap(folder, format.info, survey);
    if (!isArrayRecord)
        addPatchShapes(format.info, survey);
    if (const std::optional<TfdsFolder> tfds = TfdsFolder::read(folder, survey))
        tfds->describe(format, survey);
    if (!as.type.empty())
        format.info.describedDecodings.clear();
    return isArrayRecord ? openArrayRecords(std::move(format)) : openFramed(std::move(format));
}

} // namespace tensorscope
