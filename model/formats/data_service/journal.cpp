#include "model/formats/data_service/journal.h"

#include "model/formats/framing/record_file_list.h"
#include "model/formats/messages/message_json.h"
#include "model/formats/messages/message_records.h"
#include "model/formats/snapshot/element_spec.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/data_service.pb.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

namespace service = tensorflow::data;

constexpr std::string_view journalFolderName = "tf_data_dispatcher_journal";

bool isJournalFile(const Path& path)
{
    return RE2::FullMatch(path.filename().native(), R"(journal_\d+)");
}

void summariseUpdate(const service::Update& update, Json& summary)
{
    if (update.has_register_dataset()) {
        const service::DataServiceMetadata& metadata = update.register_dataset().metadata();
        summary["data sets"].push_back(
            {{"id", update.register_dataset().dataset_id()},
             {"element spec", specAsPython(metadata.element_spec())},
             {"compression", service::DataServiceMetadata::Compression_Name(metadata.compression())},
             {"cardinality", cardinalityText(metadata.cardinality())}});
    } else if (update.has_create_job()) {
        Json job = messageJson(update.create_job());
        job["processingModeDef"] = messageJson(update.create_job().processing_mode_def());
        summary["jobs"].push_back(std::move(job));
    } else if (update.has_register_worker()) {
        summary["workers"].push_back(messageJson(update.register_worker()));
    }
}

/// Nearly all of a long journal is splits, which the summary leaves out. An update starts with the tag of its kind.
constexpr std::string_view summarisedTags = "\x0a\x2a\x72";

Json summariseJournal(const std::vector<RecordFile>& files, const Progress& opening)
{
    constexpr std::uint64_t mostOfAKind = 1000;
    Json summary = {{"data sets", Json::array()}, {"jobs", Json::array()}, {"workers", Json::array()}};
    std::array<std::uint64_t, summarisedTags.size()> counts{};
    const auto take = [&](const std::string& payload) {
        if (++counts.at(summarisedTags.find(payload.front())) > mostOfAKind)
            return;
        if (service::Update update; parseMessage(payload, update))
            summariseUpdate(update, summary);
    };
    const auto work = [&](const Batch& batch) {
        opening.throwIfCancelled();
        std::vector<std::string> payloads;
        for (const RecordOrigin& record : batch.records) {
            if (record.payload.substr(0, 1).find_first_of(summarisedTags) == 0)
                payloads.emplace_back(record.payload);
        }
        return [&take, payloads = std::move(payloads)] {
            std::ranges::for_each(payloads, take);
            return true;
        };
    };
    Progress progress;
    openFramed({.info = {.files = files}})->scan({.columns = ColumnChoice::only({})}, work, progress);
    if (std::ranges::max(counts) > mostOfAKind)
        summary["note"] = "Only the first 1,000 of each kind are listed here. The records have them all.";
    return summary;
}

IndexedRecordsPtr openJournal(const std::vector<Path>& files, const DecodeAs& as, Survey& survey)
{
    FramedFormat format{.info = {.format = "dispatcher journal", .payload = "bytes"},
                        .decoder = decoderFactory<PayloadDecoder>()};
    addRecordFiles(files, format.info, survey);
    format.info.metadata = summariseJournal(format.info.files, survey.progress());
    if (as.type != "bytes")
        decodeAsMessages(format, as.type.empty() ? DecodeAs{"tensorflow.data.Update"} : as, survey);
    return openFramed(std::move(format));
}

} // namespace

std::optional<Source> recogniseJournal(const Path& path, Survey& survey)
{
    std::vector<Path> files;
    if (survey.isFolder(path / journalFolderName))
        files = survey.list(path / journalFolderName).files;
    else if (survey.isFolder(path) && displayName(path) == journalFolderName)
        files = survey.list(path).files;
    else if (survey.isFile(path))
        files = {path};
    std::erase_if(files, std::not_fn(isJournalFile));
    if (files.empty())
        return std::nullopt;
    const auto opener = [files](const DecodeAs& as, Survey& later) { return DataSet(openJournal(files, as, later)); };
    return Source{.kind = Source::Kind::Records, .name = displayName(path), .paths = {path}, .opener = opener};
}

bool isStoredDataset(const Path& file, std::string_view payload)
{
    service::DatasetDef dataset;
    return displayName(folderOf(file)) == "datasets" && parseMessage(payload, dataset) &&
           dataset.graph().node_size() > 0;
}

} // namespace tensorscope
