#include "model/export/earlier_export.h"
#include "model/export/object_graph.h"
#include "model/export/table_writer.h"
#include "model/export/writers.h"
#include "model/formats/checkpoint/bundle.h"
#include "model/formats/checkpoint/bundle_strings.h"
#include "model/formats/checkpoint/object_keys.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/checksum.h"
#include "model/io/path.h"
#include "proto/checkpoint.pb.h"

namespace tensorscope {
namespace {

bool isObjectGraph(const TensorInfo& tensor)
{
    return tensor.dtype == DType::String && tensor.items() == 1 &&
           (tensor.name == objectGraphKey || tensor.originalName == objectGraphKey);
}

DType storedType(const TensorInfo& tensor, ExportJob& job)
{
    const DType own = job.dtypeFor(tensor);
    if (isTensorFlowType(own))
        return own;
    job.note(fmt::format("\"{}\" is written as float32, since TensorFlow has no {}.", tensor.name, dtypeName(own)));
    return DType::Float32;
}

/// Returns the masked checksum, or nothing if the tensor cannot be written.
std::optional<std::uint32_t> writeValues(const TensorSet& tensors, TensorId id, Sink& data, ExportJob& job)
{
    const TensorInfo& tensor = tensors.tensor(id);
    if (isNumeric(tensor.dtype)) {
        std::uint32_t crc = 0;
        job.stream(tensors, id, storedType(tensor, job), [&](const Array& chunk) {
            crc = crc32c(chunk.values.bytes(), crc);
            data.write(chunk.values.bytes());
        });
        return maskCrc(crc);
    }
    if (tensor.dtype == DType::String) {
        Array strings = tensors.read(id, wholeBox(tensor.shape), job.progress);
        if (isObjectGraph(tensor))
            strings = Array::ofStrings({trimObjectGraph(strings.values.strings().front(), tensors.info().tensors)}, {});
        const StoredStrings stored = encodeBundleStrings(strings.values);
        data.write(stored.bytes->view());
        return stored.maskedCrc;
    }
    const std::optional<OpaqueBytes> opaque = tensors.opaqueBytes(id, job.progress);
    if (!opaque)
        return std::nullopt;
    data.write(opaque->bytes.view());
    return opaque->maskedCrc;
}

} // namespace

void writeBundle(const TensorSet& tensors, ExportJob& job)
{
    const Path& prefix = job.options.output;
    if (!prefix.has_filename() || Survey(job.progress).isFolder(prefix))
        throw Error("{}: is a folder. Give a prefix inside it, such as {}.", prefix.string(),
                    (prefix / "model.ckpt").string());
    job.output->checkTarget(withSuffix(prefix, ".index"));
    FileSink data = job.output->create(bundleDataPath(prefix, 0, 1));
    for (const Path& older : ShardStem{withSuffix(prefix, ".data-"), ""}.existingShards(job.progress))
        job.output->retire(older);

    tensorflow::BundleHeaderProto header;
    header.set_num_shards(1);
    header.mutable_version()->set_producer(1);
    std::map<std::string, std::string> entries = {{"", header.SerializeAsString()}};
    const std::vector<TensorInfo>& all = tensors.info().tensors;
    // TensorFlow fails on an object graph whose keys do not end in the name of an attribute.
    const bool isByName = std::ranges::any_of(
        all, [](const TensorInfo& tensor) { return isObjectKey(tensor.originalName) && !isObjectKey(tensor.name); });
    for (TensorId id = 0; id < all.size(); ++id) {
        if (isByName && isObjectGraph(all[id])) {
            job.note("The object graph is left out, since the new names do not fit it. Read this checkpoint by name, "
                     "with tf.train.load_checkpoint.");
            --job.report.count;
            continue;
        }
        const std::string key = isObjectGraph(all[id]) ? std::string(objectGraphKey) : all[id].name;
        if (key.empty() || key.front() == '\0' || entries.contains(key))
            throw Error({ErrorCode::RenameNeeded}, "\"{}\" cannot be a key of this checkpoint.", key);
        tensorflow::BundleEntryProto entry;
        entry.set_dtype(static_cast<tensorflow::DataType>(storedType(all[id], job)));
        encodeShape(all[id].shape, *entry.mutable_shape());
        entry.set_offset(static_cast<std::int64_t>(data.size()));
        if (const std::optional<std::uint32_t> crc = writeValues(tensors, id, data, job)) {
            entry.set_size(static_cast<std::int64_t>(data.size()) - entry.offset());
            entry.set_crc32c(*crc);
            entries[key] = entry.SerializeAsString();
        } else {
            job.leaveOut(all[id]);
        }
    }
    data.close();
    const auto hasObjectKey = [](const TensorInfo& tensor) { return isObjectKey(tensor.name); };
    if (std::ranges::any_of(all, hasObjectKey) && std::ranges::none_of(all, isObjectGraph))
        job.note(fmt::format("tf.train.Checkpoint cannot restore this without the tensor {}. Select it too.",
                             objectGraphKey));

    FileSink index = job.output->create(withSuffix(prefix, ".index"));
    writeTable(entries, index);
    index.close();
}

} // namespace tensorscope
