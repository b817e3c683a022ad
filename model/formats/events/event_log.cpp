#include "model/formats/events/event_log.h"

#include "model/formats/events/event_decoder.h"
#include "model/formats/file_names.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/framing/record_file_list.h"
#include "model/formats/messages/message_records.h"
#include "model/io/path.h"

namespace tensorscope {
namespace {

bool hasEventName(const Path& path)
{
    const std::string name = path.filename();
    return name.find("tfevents") != std::string::npos && !name.ends_with(".crc") && !isSideFile(path) &&
           !name.ends_with(".profile-empty");
}

/// The first event has a time and says which version wrote it, so a renamed file is still known.
bool startsWithVersionEvent(const File& file)
{
    const std::string_view head = file.head().substr(0, 64);
    return head.size() > frameHeaderBytes && isFrameHeader(head.data()) && head[frameHeaderBytes] == '\x09' &&
           head.find("brain.Event:") != std::string_view::npos;
}

/// Each file's folder, below the deepest that holds them all.
std::vector<std::string> runNames(const std::vector<RecordFile>& files)
{
    std::vector<Path> folders;
    for (const RecordFile& each : files)
        folders.push_back(fullPath(each.file.path()).parent_path());
    Path common = folders.front();
    for (const Path& folder : folders) {
        while (*folder.lexically_relative(common).begin() == "..")
            common = common.parent_path();
    }
    std::vector<std::string> names;
    for (const Path& folder : folders)
        names.push_back(folder == common ? common.filename() : folder.lexically_relative(common));
    return names;
}

/// For RecordSetInfo::openRest. The runs keep their names, since every file keeps its place.
auto openerOfRest(FramedFormat whole)
{
    return [whole = std::move(whole)](std::span<const std::uint64_t> offsets, const Progress& progress) {
        FramedFormat rest = whole;
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            File& file = rest.info.files[i].file;
            file = file.range(offsets[i], file.size(), file.path(), progress);
        }
        return openFramed(std::move(rest));
    };
}

IndexedRecordsPtr openEventFiles(const std::vector<Path>& files, const DecodeAs& as, Survey& survey)
{
    FramedFormat format{.info = {.format = "event files"}, .layout = {.mayEndEarly = true}};
    addRecordFiles(files, format.info, survey);
    if (as.type == "bytes") {
        format.info.payload = as.type;
        format.decoder = decoderFactory<PayloadDecoder>();
        return openFramed(std::move(format));
    }
    decodeAsMessages(format, as.type.empty() ? DecodeAs{"tensorflow.Event"} : as, survey);
    if (as.type.empty()) {
        const auto runs = std::make_shared<const std::vector<std::string>>(runNames(format.info.files));
        format.decoder = decoderFactory<EventDecoder>(runs);
        format.info.hasSeveralRuns = std::ranges::count(*runs, runs->front()) < std::ssize(*runs);
        format.info.columnOrder = {"run", "step", "tag", "wall_time"};
        format.info.stepColumn = "step";
        format.info.runColumn = "run";
        if (std::ranges::all_of(format.info.files, [](const RecordFile& file) { return file.codec == Codec::None; }))
            format.info.openRest = openerOfRest(format);
    }
    return openFramed(std::move(format));
}

} // namespace

std::optional<Source> recogniseEventFile(const Path& path, Survey& survey)
{
    if (!survey.isFile(path))
        return std::nullopt;
    const File& file = survey.open(path);
    if (!startsWithVersionEvent(file) && !(hasEventName(path) && detectCodecPastDamage(file, MiB, survey.progress())))
        return std::nullopt;
    Source source = eventSource({path}, {path});
    source.name = displayName(path);
    return source;
}

std::vector<Source> eventFilesAmong(const Path& folder, std::vector<Path>& files, Survey& /*survey*/)
{
    std::vector<Path> events;
    std::ranges::copy_if(files, std::back_inserter(events), hasEventName);
    std::erase_if(files,
                  [](const Path& file) { return file.filename().native().find("tfevents") != std::string::npos; });
    if (events.empty())
        return {};
    return {eventSource({folder}, events)};
}

Source eventSource(const std::vector<Path>& paths, const std::vector<Path>& files)
{
    const auto opener = [files](const DecodeAs& as, Survey& survey) {
        return DataSet(openEventFiles(files, as, survey));
    };
    return {.kind = Source::Kind::Log, .name = "events", .paths = paths, .opener = opener, .files = files};
}

} // namespace tensorscope
