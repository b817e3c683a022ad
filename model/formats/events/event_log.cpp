#include "model/formats/events/event_log.h"

#include "model/formats/events/event_decoder.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/messages/message_records.h"
#include "model/io/folder.h"

namespace tensorscope {
namespace {

bool hasEventName(const Path& path)
{
    const std::string name = path.filename();
    return name.find("tfevents") != std::string::npos && !name.ends_with(".crc") && !name.ends_with(".profile-empty");
}

/// The first event has a time and says which version wrote it, so a renamed file is still known.
bool startsWithVersionEvent(const Path& path)
{
    const Buffer head = File(path).read(0, 64);
    return head.size() > frameHeaderBytes && isFrameHeader(head.data()) && head.view()[frameHeaderBytes] == '\x09' &&
           head.view().find("brain.Event:") != std::string_view::npos;
}

/// Each file's folder, below the deepest that holds them all.
std::vector<std::string> runNames(const std::vector<Path>& files)
{
    std::vector<Path> folders;
    for (const Path& file : files)
        folders.push_back(fullPath(file).parent_path());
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

RecordSetPtr openEventFiles(const std::vector<Path>& files, const DecodeAs& as)
{
    FramedFormat format{.info = {.format = "event files"}, .layout = {.mayEndEarly = true}};
    for (const Path& path : files)
        format.info.files.push_back(asRecordFile(File(path)));
    if (as.type == "bytes") {
        format.info.payload = as.type;
        format.decoder = decoderFactory<PayloadDecoder>();
        return openFramed(std::move(format));
    }
    decodeAsMessages(format, as.type.empty() ? DecodeAs{"tensorflow.Event"} : as);
    if (as.type.empty()) {
        const auto runs = std::make_shared<const std::vector<std::string>>(runNames(files));
        format.decoder = decoderFactory<EventDecoder>(runs);
        format.info.hasSeveralRuns = std::ranges::count(*runs, runs->front()) < std::ssize(*runs);
        format.info.columnOrder = {"run", "step", "tag", "wall_time"};
        format.info.stepColumn = "step";
        format.info.runColumn = "run";
    }
    return openFramed(std::move(format));
}

} // namespace

std::optional<Source> recogniseEventFile(const Path& path)
{
    if (!isFile(path) ||
        !(startsWithVersionEvent(path) || (hasEventName(path) && detectCodecPastDamage(File(path), MiB))))
        return std::nullopt;
    Source source = eventSource({path}, {path});
    source.name = displayName(path);
    return source;
}

std::vector<Source> eventFilesAmong(const Path& folder, std::vector<Path>& files)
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
    const auto open = [files](const DecodeAs& as) { return DataSet(openEventFiles(files, as)); };
    return {.kind = Source::Kind::Log, .name = "events", .paths = paths, .open = open, .files = files};
}

} // namespace tensorscope
