#include "model/formats/snapshot/snapshot.h"

#include "model/data/text.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/framing/framed_record_set.h"
#include "model/formats/messages/message_json.h"
#include "model/formats/messages/text_message.h"
#include "model/formats/snapshot/element_decoder.h"
#include "model/formats/snapshot/snapshot_python.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/deflate.h"
#include "model/io/path.h"
#include "model/io/snappy.h"
#include "model/io/text_file.h"
#include "model/io/wire.h"

#include <re2/re2.h>

#include <numeric>

namespace tensorscope {
namespace {

namespace stored = tensorflow::data::experimental;

/// Without checksums, the sign of the right codec is a credible length and then a message's first field.
RecordFile asBareFile(File file, const Progress& progress)
{
    const auto startsWithFrame = [&](Codec codec) {
        std::array<char, 9> head{};
        return ByteStream::open(file, codec, progress)->read(head) == head.size() &&
               load<std::uint64_t>(head.data()) <= maxRecordBytes && head[8] == '\x0a';
    };
    Codec codec = startsWithFrame(Codec::None) ? Codec::None : deflateWrapper(file.head());
    if (codec == Codec::None && !startsWithFrame(Codec::None) && mayBeSnappyStream(file))
        codec = Codec::Snappy;
    return {std::move(file), codec};
}

/// Whether a version 1 file starts with the sizes of its tensors, whose first field is a shape and not a dtype.
bool startsWithSizes(const std::vector<RecordFile>& files, const Progress& progress)
{
    const std::vector<std::string> payloads = samplePayloads(files, Framing::Bare, 1, progress);
    std::string_view payload = payloads.empty() ? std::string_view() : payloads.front();
    const std::optional<wire::Field> first = wire::takeField(payload);
    return first && first->bytes.starts_with('\x12');
}

class SnapshotOpener {
public:
    SnapshotOpener(const Path& folder, Survey& survey)
        : m_survey(survey), m_folder(folder), m_metadataPath(folder / snapshotMetadataName)
    {
        m_format.info = {.format = "tf.data snapshot",
                         .payload = "element",
                         .otherInputs = {m_metadataPath},
                         .payloadStandsAlone = false};
        m_format.alwaysDecode = true;
    }

    IndexedRecordsPtr open(const std::string& run)
    {
        if (const Path path = m_folder / snapshotSpecName; m_survey.isFile(path)) {
            m_format.info.otherInputs.push_back(path);
            if (!parseMessage(m_survey.open(path).readAll(m_survey.progress()).view(), m_spec.emplace()))
                throw Error("{}: is not an element spec. Copy the snapshot again.", path.string());
        }
        const Buffer metadata = m_survey.open(m_metadataPath).readAll(m_survey.progress());
        if (metadata.view().starts_with("element_spec"))
            readDistributed();
        else
            readRun(metadata.view(), run);
        if (m_spec) {
            // The spec of a type that we do not know does not say how many tensors it is stored as.
            std::vector<Component> named = componentsOf(*m_spec);
            if (m_components.empty() || named.size() == m_components.size())
                m_components = std::move(named);
            else
                warn("The element spec has a type that Tensorscope does not know, so the columns are numbered.");
            m_format.info.metadata["element_spec"] = specAsPython(*m_spec);
            m_format.info.metadata[std::string(snapshotSpecName)] = messageJson(*m_spec);
        }
        chooseEncoding();
        m_format.info.pythonLoader = snapshotPython(m_folder, m_spec, m_components, m_format.info.files, m_version);
        return openFramed(std::move(m_format));
    }

private:
    void warn(std::string text) { m_format.info.warnings.push_back(std::move(text)); }

    void addLane(const std::vector<Path>& files)
    {
        Lane lane;
        for (const Path& path : files) {
            lane.push_back(static_cast<std::uint32_t>(m_format.info.files.size()));
            const auto asStored = m_version == 2 ? asRecordFile : asBareFile;
            m_format.info.files.push_back(asStored(m_survey.open(path), m_survey.progress()));
        }
        if (!lane.empty())
            m_format.lanes.push_back(std::move(lane));
    }

    /// A shard folder that cannot be read is listed as a file, and opening it names the cause.
    std::vector<Path> dataFilesIn(const Path& folder)
    {
        std::vector<Path> files = m_survey.list(folder).files;
        std::erase_if(files,
                      [](const Path& file) { return file.extension() != ".snapshot" && file.extension() != ".shard"; });
        return files;
    }

    void readRun(std::string_view bytes, const std::string& chosenRun)
    {
        stored::SnapshotMetadataRecord metadata;
        if (!parseMessage(bytes, metadata) || metadata.run_id().empty() || Path(metadata.run_id()).has_parent_path())
            throw Error("{}: is damaged, so the snapshot's layout is unknown. Its .snapshot files open by themselves "
                        "if copied elsewhere.",
                        m_metadataPath.string());
        if (metadata.version() < 0 || metadata.version() > 2)
            throw Error("{}: is of version {}, and Tensorscope reads versions 0 to 2.", m_metadataPath.string(),
                        metadata.version());
        m_version = static_cast<int>(metadata.version());
        m_format.info.metadata[std::string(snapshotMetadataName)] = messageJson(metadata);
        for (const int dtype : metadata.dtype())
            m_components.push_back({std::to_string(m_components.size()), dtypeFromNumber(dtype)});

        const std::string run = chosenRun.empty() ? metadata.run_id() : chosenRun;
        for (const Path& other : m_survey.list(m_folder).folders) {
            if (other.filename() != metadata.run_id())
                warn(fmt::format("{} is a stale run, which TensorFlow would not read{}.", other.string(),
                                 other.filename() == run ? "" : "; it is left out"));
        }
        m_format.layout.mayEndEarly = !metadata.finalized();
        if (!metadata.finalized())
            warn("The snapshot is unfinished: its writer is still running, or was stopped.");
        if (metadata.finalized() && metadata.num_elements() > 0 && run == metadata.run_id())
            expectElements(metadata.num_elements());
        if (!m_survey.isFolder(m_folder / run))
            return;
        addLane(dataFilesIn(m_folder / run));
        std::vector<Path> shards = m_survey.list(m_folder / run).folders;
        std::ranges::sort(shards); // As text, which is TensorFlow's order.
        for (const Path& shard : shards)
            addLane(dataFilesIn(shard));
    }

    void expectElements(std::uint64_t claimed)
    {
        m_format.checkCounts = [claimed, path = m_metadataPath](std::span<const std::uint64_t> counts) {
            return countProblems(path, std::reduce(counts.begin(), counts.end()), claimed);
        };
    }

    static std::vector<Problem> countProblems(const Path& path, std::uint64_t found, std::uint64_t claimed)
    {
        if (found == claimed)
            return {};
        return {{.file = path,
                 .message = fmt::format("claims {}, but {} are there", counted(claimed, "element"), grouped(found))}};
    }

    void readDistributed()
    {
        stored::DistributedSnapshotMetadata metadata;
        readTextMessage(m_survey.open(m_metadataPath), metadata, m_survey.progress());
        if (!parseMessage(metadata.element_spec(), m_spec.emplace()))
            throw Error("{}: its element spec is damaged.", m_metadataPath.string());
        m_format.info.metadata[std::string(snapshotMetadataName)] = {{"elementSpec", messageJson(*m_spec)},
                                                                     {"compression", metadata.compression()}};
        if (m_survey.isFile(m_folder / "ERROR"))
            m_format.info.problems.push_back(
                {.file = m_folder / "ERROR",
                 .message = "writing the snapshot failed: " +
                            readText(m_survey.open(m_folder / "ERROR"), m_survey.progress())});
        else if (!m_survey.isFile(m_folder / "DONE"))
            warn("The snapshot is unfinished: its workers are still running, or were stopped.");

        std::map<std::pair<std::uint64_t, std::uint64_t>, std::pair<Path, std::int64_t>> chunks;
        for (const Path& file :
             m_survey.isFolder(m_folder / "chunks") ? m_survey.list(m_folder / "chunks").files : std::vector<Path>()) {
            std::uint64_t stream = 0;
            std::uint64_t index = 0;
            if (std::int64_t count = 0;
                RE2::FullMatch(file.filename().native(), R"(chunk_(\d+)_(\d+)_(-?\d+))", &stream, &index, &count))
                chunks[{index, stream}] = {file, count};
        }
        // Workers fill several chunks at once, so no order is the original one. Plain concatenation reads fastest.
        std::vector<Path> files;
        std::vector<std::int64_t> claims;
        for (const auto& [place, chunk] : chunks) {
            files.push_back(chunk.first);
            claims.push_back(chunk.second);
            if (place.first > 0 && !chunks.contains({place.first - 1, place.second}))
                m_format.info.problems.push_back(
                    {.file = m_folder / "chunks",
                     .message = fmt::format("chunk {} of stream {} is missing", place.first - 1, place.second)});
        }
        addLane(files);
        m_format.checkCounts = [files, claims](std::span<const std::uint64_t> counts) {
            std::vector<Problem> problems;
            for (std::size_t i = 0; i < files.size(); ++i)
                std::ranges::move(countProblems(files[i], counts[i], claims[i] < 0 ? counts[i] : claims[i]),
                                  std::back_inserter(problems));
            return problems;
        };
    }

    void chooseEncoding()
    {
        FrameLayout& layout = m_format.layout;
        ElementEncoding encoding = ElementEncoding::FramePerTensor;
        if (m_version == 2) {
            layout.framesPerRecord = static_cast<std::uint32_t>(std::max<std::size_t>(1, m_components.size()));
            layout.fitsFrame = [components = m_components](std::uint32_t frame, std::string_view payload) {
                const std::optional<wire::Field> dtype = wire::takeField(payload);
                return dtype && dtype->varint == static_cast<std::uint64_t>(components[frame].dtype);
            };
        } else {
            encoding = startsWithSizes(m_format.info.files, m_survey.progress()) ? ElementEncoding::SizesAndBlock
                                                                                 : ElementEncoding::OneRecord;
            layout.framing = Framing::Bare;
            layout.framesPerRecord = encoding == ElementEncoding::SizesAndBlock ? 2 : 1;
        }
        m_format.decoder = decoderFactory<ElementDecoder>(encoding, m_components);
        for (const Component& component : m_components)
            m_format.info.columnOrder.push_back(component.name);
    }

    Survey& m_survey;
    Path m_folder;
    Path m_metadataPath;
    FramedFormat m_format;
    std::optional<tensorflow::StructuredValue> m_spec;
    std::vector<Component> m_components;
    int m_version = 2;
};

} // namespace

IndexedRecordsPtr openSnapshot(const Path& folder, const std::string& run, Survey& survey)
{
    return SnapshotOpener(folder, survey).open(run);
}

} // namespace tensorscope
