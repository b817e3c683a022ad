#include "model/formats/gguf/gguf_files.h"

#include "model/data/text.h"
#include "model/formats/gguf/gguf_blocks.h"
#include "model/formats/gguf/gguf_header.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/weight_map.h"
#include "model/formats/tfrecord/shard_names.h"

namespace tensorscope {
namespace {

class BlockValues final : public ValueSource {
public:
    BlockValues(Shape sizes, const GgmlType& type, StoredBytesPtr bytes, std::uint64_t offset)
        : ValueSource(DType::Float32, std::move(sizes)), m_type(type), m_bytes(std::move(bytes)), m_offset(offset)
    {
    }

    Array read(const Box& box, const Progress& progress) const override
    {
        const auto readValues = [&](std::uint64_t offset, std::span<char> out) {
            decode(offset / sizeof(float), {reinterpret_cast<float*>(out.data()), out.size() / sizeof(float)},
                   progress);
        };
        Buffer items(itemCount(shapeOf(box)) * sizeof(float));
        if (!items.empty())
            gather({wholeBox(shape), sizeof(float), Order::RowMajor, readValues}, box, items.data());
        return Array::owning(dtype, shapeOf(box), std::move(items));
    }

    Json details() const override
    {
        return placeJson(*m_bytes, m_offset, itemCount(shape) / m_type.blockItems * m_type.blockBytes);
    }
    Path file() const override { return m_bytes->file().path(); }

private:
    void decode(std::uint64_t first, std::span<float> out, const Progress& progress) const
    {
        const std::size_t items = m_type.blockItems;
        std::size_t skipped = first % items;
        const std::uint64_t blocks = (skipped + out.size() + items - 1) / items;
        const Buffer stored =
            m_bytes->read(m_offset + first / items * m_type.blockBytes, blocks * m_type.blockBytes, progress);
        std::array<float, 256> partial;
        for (const auto* block = reinterpret_cast<const std::uint8_t*>(stored.data()); !out.empty();
             block += m_type.blockBytes) {
            const std::size_t count = std::min(items - skipped, out.size());
            m_type.decode(block, count == items ? out.data() : partial.data());
            if (count < items)
                std::copy_n(&partial[skipped], count, out.data());
            out = out.subspan(count);
            skipped = 0;
        }
    }

    const GgmlType& m_type;
    StoredBytesPtr m_bytes;
    std::uint64_t m_offset;
};

void addGgufTensor(const GgufHeader& header, const GgufHeader::Tensor& stored, const StoredBytesPtr& bytes,
                   AssembledTensors& tensors)
{
    TensorInfo tensor{.name = stored.name, .shape = stored.shape};
    const GgmlType* type = findGgmlType(stored.type);
    const std::uint64_t offset = header.dataStart + std::min<std::uint64_t>(stored.offset, std::uint64_t{1} << 62);
    if (type && type->plain != DType::Untyped) {
        tensors.add(tensor, flatValues(type->plain, tensor.shape,
                                       {.bytes = bytes, .offset = offset, .bigEndian = header.isBigEndian}));
        return;
    }
    tensor.storedType = type ? std::string(type->name) : fmt::format("type {}", stored.type);
    if (!type)
        return tensors.addUnsupported(tensor, fmt::format("its block {} is unsupported.", tensor.storedType));
    tensor.dtype = DType::Float32;
    tensor.storedBytes = checkedItemCount(tensor.shape).value_or(0) / type->blockItems * type->blockBytes;
    const Path& file = bytes->file().path();
    if (tensor.shape.empty() || tensor.shape.back() % static_cast<std::int64_t>(type->blockItems) != 0)
        tensors.addDefective(tensor, fmt::format("its rows are not whole blocks of {}", type->blockItems), file);
    else if (const std::string missing = bytes->shortfall(offset, tensor.storedBytes); !missing.empty())
        tensors.addDefective(tensor, missing, file);
    else if (!type->decode || header.isBigEndian)
        tensors.addUnsupported(tensor, fmt::format("its block type {} is unsupported{}.", type->name,
                                                   type->decode ? " in a big-endian file" : ""));
    else
        tensors.add(tensor, std::make_shared<BlockValues>(tensor.shape, *type, bytes, offset));
}

void addGgufFile(const File& file, AssembledTensors& tensors, const Progress& progress)
{
    const GgufHeader header = GgufHeader::read(file, progress);
    TensorSetInfo& info = tensors.draft();
    info.files.push_back(file);
    info.metadata.update(header.metadata);
    info.metadata.erase("split.no");
    if (!header.tokens.empty()) {
        Json& tokens = info.metadata["tokenizer.ggml.tokens"] = Json::array();
        for (const std::string& token : header.tokens)
            tokens.push_back(nameText(token));
    }
    const auto bytes = std::make_shared<const StoredBytes>(file);
    for (const GgufHeader::Tensor& stored : header.tensors)
        addGgufTensor(header, stored, bytes, tensors);
}

} // namespace

TensorSetPtr openGguf(const Path& path, Survey& survey)
{
    constexpr std::uint64_t mostParts = 65'535; // The format counts them in 16 bits.
    const auto tensors = std::make_shared<AssembledTensors>("GGUF", path, KernelOrder::OIHW);
    const std::optional<ShardName> name = parseShardName(path);
    if (!name || name->index == 0 || name->index > name->total || name->total > mostParts) {
        addGgufFile(survey.open(path), *tensors, survey.progress());
        const Json parts = tensors->info().metadata.value("split.count", Json());
        if (parts.is_number_integer() && parts > 1)
            tensors->draft().problems.push_back(
                {.file = path,
                 .message = fmt::format("it is one of {} parts, and the others are found only under names such as "
                                        "model-00001-of-{:05}.gguf",
                                        parts.get<std::int64_t>(), parts.get<std::int64_t>())});
        return tensors;
    }
    WeightMap parts;
    for (std::uint64_t index = 1; index <= name->total; ++index)
        parts.shards[name->withIndex(index)];
    addShards(parts, *tensors, survey, [&](const File& part) { addGgufFile(part, *tensors, survey.progress()); });
    if (tensors->info().files.empty())
        GgufHeader::read(survey.open(path), survey.progress()); // To fail with its cause.
    return tensors;
}

} // namespace tensorscope
