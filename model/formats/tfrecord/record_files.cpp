#include "model/formats/tfrecord/record_files.h"

#include "model/formats/data_service/journal.h"
#include "model/formats/events/event_log.h"
#include "model/formats/example/example_decoder.h"
#include "model/formats/foreign_files.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/id_names/id_names.h"
#include "model/formats/messages/message_records.h"
#include "model/formats/tensor_proto/tensor_decoder.h"
#include "model/formats/tfds/tfds_folder.h"
#include "model/formats/tfrecord/shard_names.h"

#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

/// Files that cannot be read become problems, unless none can.
void openEach(const std::vector<Path>& paths, RecordSetInfo& info)
{
    std::vector<std::optional<RecordFile>> files(paths.size());
    std::vector<std::string> failures(paths.size());
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
        try {
            const File file(paths[i]);
            const std::optional<Codec> codec = detectCodec(file);
            if (const auto explanation = codec ? std::nullopt : explainForeignFile(file))
                throw Error("{}: {}", paths[i].string(), *explanation);
            files[i] = codec ? RecordFile{file, *codec} : asRecordFile(file);
        } catch (const Error& error) {
            failures[i] = error.what();
        }
    });
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (std::optional<RecordFile>& file = files[i]) {
            info.files.push_back(std::move(*file));
        } else {
            info.otherInputs.push_back(paths[i]);
            info.problems.push_back({.file = paths[i], .message = failures[i].substr(paths[i].native().size() + 2)});
        }
    }
    if (info.files.empty())
        throw Error("{}", failures.front());
}

bool isTensor(std::string_view payload)
try {
    return parseTensorOrRefuse(payload).has_value();
} catch (const PastLimit&) {
    return true;
}

/// The type that most of the first records have, as a name that --as takes.
std::string detectPayload(const std::vector<RecordFile>& files)
{
    const std::vector<std::string> payloads = samplePayloads(files, Framing::Checked, 32);
    std::size_t telling = 0;
    std::size_t examples = 0;
    std::size_t tensors = 0;
    bool hasSequences = false;
    for (const std::string& payload : payloads) {
        const ExampleLikeness likeness = exampleLikeness(payload);
        telling += likeness == ExampleLikeness::Empty ? 0 : 1;
        examples += likeness >= ExampleLikeness::Example ? 1 : 0;
        tensors += likeness == ExampleLikeness::No && isTensor(payload) ? 1 : 0;
        hasSequences |= likeness == ExampleLikeness::SequenceExample;
    }
    if (examples * 2 >= telling)
        return hasSequences ? "tensorflow.SequenceExample" : "tensorflow.Example";
    if (tensors * 2 >= telling)
        return "tensorflow.TensorProto";
    return isStoredDataset(files.front().file.path(), payloads.front()) ? "tensorflow.data.DatasetDef" : "bytes";
}

void chooseDecoder(FramedFormat& format, DecodeAs as)
{
    if (as.type.empty())
        as.type = detectPayload(format.info.files);
    format.info.payload = as.type.substr(as.type.rfind('.') + 1);
    if (as.type == "bytes")
        format.decoder = decoderFactory<PayloadDecoder>();
    else if (as.type == "tensorflow.Example" || as.type == "tensorflow.SequenceExample")
        format.decoder = decoderFactory<ExampleDecoder>();
    else if (as.type == "tensorflow.TensorProto")
        format.decoder = decoderFactory<TensorDecoder>();
    else
        decodeAsMessages(format, as);
}

void addLabelMap(const Path& folder, RecordSetInfo& info)
{
    const Path path = folder / "label_map.pbtxt";
    if (!isFile(path))
        return;
    info.otherInputs.push_back(path);
    try {
        info.hints["image/object/class/label"].names = readIdNames(path, IdNames::Use::Labels);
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

RecordSetPtr openRecordFiles(const std::vector<Path>& paths, bool expectsAllShards, const DecodeAs& as)
{
    FramedFormat format{.info = {.format = "TFRecord"}};
    if (expectsAllShards)
        format.info.problems = missingShards(paths);
    warnOfMixedShards(paths, format.info);
    openEach(paths, format.info);
    chooseDecoder(format, as);
    addLabelMap(folderOf(paths.front()), format.info);
    if (const std::optional<TfdsFolder> tfds = TfdsFolder::read(folderOf(paths.front())))
        tfds->describe(format);
    if (!as.type.empty())
        format.info.describedDecodings.clear();
    return openFramed(std::move(format));
}

bool looksRuined(const File& file, bool hasRecordName)
{
    const Buffer head = file.read(0, frameHeaderBytes);
    const bool isLength =
        head.view().substr(std::min<std::size_t>(4, head.size()), 4).find_first_not_of('\0') == std::string_view::npos;
    const Codec codec = apparentCodec(file);
    if (codec == Codec::None)
        return isLength && (hasRecordName || (head.size() > 4 && head.size() < frameHeaderBytes));
    const std::unique_ptr<ByteStream> stream = ByteStream::open(file, codec);
    stream->skip(16 * MiB);
    return hasRecordName && !stream->takeFaults().empty();
}

} // namespace tensorscope
