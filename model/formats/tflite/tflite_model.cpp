#include "model/formats/tflite/tflite_model.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/stored/assembled_tensors.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/grid_values.h"
#include "model/formats/stored/scaled_values.h"
#include "model/formats/tflite/flat_table.h"
#include "model/formats/tflite/tflite_schema.h"
#include "model/io/byte_cursor.h"

namespace tensorscope {
namespace {

Shape shapeInField(const FlatTable& tensor, int field)
{
    const std::vector<std::int32_t> sizes = tensor.integers(field);
    return {sizes.begin(), sizes.end()};
}

/// Their number, the offset of each and of the end, and then their bytes.
Array decodeTfliteStrings(const Buffer& stored)
{
    ByteCursor cursor(stored.view());
    const auto count = cursor.take<std::uint32_t>();
    std::vector<std::string> strings;
    for (auto start = cursor.take<std::uint32_t>(); strings.size() < count;) {
        const auto end = cursor.take<std::uint32_t>();
        if (start > end || end > stored.size())
            throw Damage("the offsets of its strings are impossible");
        strings.emplace_back(stored.view().substr(start, end - start));
        start = end;
    }
    return Array::ofStrings(strings, {count});
}

/// Where the bytes of a buffer lie. Those of a model past 2 GB come after the FlatBuffer.
FlatLayout layoutOfBuffer(const FlatTable& model, std::uint32_t index, const StoredBytesPtr& bytes)
{
    const FlatTable buffer = model.item(tflite::Model::Buffers, index);
    const auto offset = buffer.number<std::uint64_t>(tflite::Data::Offset);
    if (offset > 1)
        return {bytes, offset, offset + buffer.number<std::uint64_t>(tflite::Data::Size)};
    const FlatTable::Vector data = buffer.vector(tflite::Data::Bytes);
    return {bytes, data.start, data.start + data.count};
}

std::optional<Scaling> scalingOfTensor(const FlatTable& quantisation, std::size_t rank, const StoredBytesPtr& bytes)
{
    const FlatTable::Vector scales = quantisation.vector(tflite::Quantisation::Scales);
    const FlatTable::Vector zeroPoints = quantisation.vector(tflite::Quantisation::ZeroPoints);
    if (scales.count == 0)
        return std::nullopt;
    // Some converters give a bias the axis of its kernel.
    return Scaling{flatValues(DType::Float32, {scales.count}, {bytes, scales.start}),
                   zeroPoints.count > 0 ? flatValues(DType::Int64, {zeroPoints.count}, {bytes, zeroPoints.start})
                                        : nullptr,
                   rank > 1 ? quantisation.number<std::int32_t>(tflite::Quantisation::Axis) : 0};
}

/// `tensor` has a name to go by if its own cannot be read.
void addIfConstant(const FlatTable& model, const FlatTable& stored, TensorInfo& tensor, const StoredBytesPtr& bytes,
                   AssembledTensors& tensors)
{
    if (const std::string name = stored.text(tflite::Tensor::Name); !name.empty())
        tensor.name = name;
    const int type = stored.number<std::uint8_t>(tflite::Tensor::Type);
    tensor.dtype = tflite::dtypeOfType(type);
    tensor.shape = shapeInField(stored, tflite::Tensor::Sizes);
    FlatLayout layout = layoutOfBuffer(model, stored.number<std::uint32_t>(tflite::Tensor::Buffer), bytes);
    const std::uint64_t size = layout.end.value_or(0) - layout.offset;
    if (size == 0)
        return;
    const std::optional<FlatTable> quantisation = stored.table(tflite::Tensor::Quantisation);
    if (tensor.dtype == DType::Untyped)
        return tensors.addUnsupported(tensor, fmt::format("its TFLite type {} is unsupported.", type));
    if (stored.table(tflite::Tensor::Sparsity))
        return tensors.addUnsupported(tensor, "sparse tensors are unsupported.");
    if (quantisation && quantisation->number<std::uint8_t>(tflite::Quantisation::DetailsType) != 0)
        return tensors.addUnsupported(tensor, "custom and blockwise quantisation are unsupported.");

    layout.hasPackedNibbles = tensor.dtype == DType::Int4;
    const auto decodeStrings = [bytes, offset = layout.offset, size](const Progress& progress) {
        return decodeTfliteStrings(bytes->read(offset, size, progress));
    };
    ValueSourcePtr values = tensor.dtype == DType::String
                                ? decodedValues(tensor.dtype, tensor.shape, bytes->file().path(), decodeStrings)
                                : flatValues(tensor.dtype, tensor.shape, layout);
    const bool mayBeQuantised = quantisation && isInteger(tensor.dtype);
    if (const auto scaling =
            mayBeQuantised ? scalingOfTensor(*quantisation, tensor.shape.size(), bytes) : std::nullopt) {
        noteStoredAs(tensor, tensor.dtype, size);
        values = scaledValues(values, *scaling);
    }
    tensor.role = isFloat(values->dtype) || tensor.shape.size() > 1 ? Role::Weight : Role::Bookkeeping;
    tensors.add(tensor, values);
}

void addTfliteConstants(const FlatTable& model, const StoredBytesPtr& bytes, AssembledTensors& tensors)
{
    std::uint64_t number = 0;
    for (std::uint32_t part = 0; part < model.count(tflite::Model::Subgraphs); ++part) {
        const FlatTable subgraph = model.item(tflite::Model::Subgraphs, part);
        for (std::uint32_t i = 0, count = subgraph.count(tflite::Subgraph::Tensors); i < count; ++i) {
            TensorInfo tensor{.name = fmt::format("tensor_{}", number++)};
            try {
                addIfConstant(model, subgraph.item(tflite::Subgraph::Tensors, i), tensor, bytes, tensors);
            } catch (const PastLimit&) {
                throw;
            } catch (const Damage& damage) {
                tensors.addDefective(tensor, damage.what(), bytes->file().path());
            }
        }
    }
}

ModelGraph::Port portOfTflite(const FlatTable& subgraph, std::uint32_t index, const std::string& name)
{
    const FlatTable tensor = subgraph.item(tflite::Subgraph::Tensors, index);
    const std::string own = tensor.text(tflite::Tensor::Name);
    const bool mayVary = tensor.vector(tflite::Tensor::ShapeSignature).count > 0;
    return {name.empty() ? own : name,
            dtypeName(tflite::dtypeOfType(tensor.number<std::uint8_t>(tflite::Tensor::Type))),
            shapeInField(tensor, mayVary ? tflite::Tensor::ShapeSignature : tflite::Tensor::Sizes), own};
}

std::vector<ModelGraph::Signature> signaturesOfTflite(const FlatTable& model)
{
    std::vector<ModelGraph::Signature> signatures;
    for (std::uint32_t i = 0; i < model.count(tflite::Model::Signatures); ++i) {
        const FlatTable stored = model.item(tflite::Model::Signatures, i);
        const FlatTable subgraph =
            model.item(tflite::Model::Subgraphs, stored.number<std::uint32_t>(tflite::Signature::SubgraphIndex));
        const auto ports = [&](int field) {
            std::vector<ModelGraph::Port> all;
            for (std::uint32_t port = 0; port < stored.count(field); ++port) {
                const FlatTable entry = stored.item(field, port);
                all.push_back(portOfTflite(subgraph, entry.number<std::uint32_t>(tflite::NamedIndex::Index),
                                           entry.text(tflite::NamedIndex::Name)));
            }
            return all;
        };
        signatures.push_back(
            {stored.text(tflite::Signature::Key), ports(tflite::Signature::Inputs), ports(tflite::Signature::Outputs)});
    }
    if (!signatures.empty())
        return signatures;
    const FlatTable first = model.item(tflite::Model::Subgraphs, 0);
    ModelGraph::Signature only{"main"};
    for (const std::int32_t index : first.integers(tflite::Subgraph::Inputs))
        only.inputs.push_back(portOfTflite(first, index, {}));
    for (const std::int32_t index : first.integers(tflite::Subgraph::Outputs))
        only.outputs.push_back(portOfTflite(first, index, {}));
    return {only};
}

ModelGraph describeTflite(const File& file, const Progress& progress)
try {
    FlatFile flat(file, progress);
    const FlatTable model(flat, flat.follow(0));
    ModelGraph described{.signatures = signaturesOfTflite(model), .producer = model.text(tflite::Model::Description)};
    std::map<std::uint32_t, std::uint64_t> uses;
    for (std::uint32_t part = 0; part < model.count(tflite::Model::Subgraphs); ++part) {
        const FlatTable subgraph = model.item(tflite::Model::Subgraphs, part);
        for (std::uint32_t i = 0, count = subgraph.count(tflite::Subgraph::Operators); i < count; ++i)
            ++uses[subgraph.item(tflite::Subgraph::Operators, i).number<std::uint32_t>(tflite::Operator::CodeIndex)];
    }
    for (const auto& [index, count] : uses) {
        const FlatTable stored = model.item(tflite::Model::OperatorCodes, index);
        // Codes outgrew their first field, and writers fill in either or both.
        const int code = std::max<int>(stored.number<std::uint8_t>(tflite::OperatorCode::SmallCode),
                                       stored.number<std::int32_t>(tflite::OperatorCode::Code));
        described.ops[code == tflite::customOperator ? stored.text(tflite::OperatorCode::CustomName)
                                                     : tflite::operatorName(code)] += count;
    }
    return described;
} catch (const Damage& damage) {
    throw Error(about(file.path()), "its graph cannot be read: {}.", damage.what());
}

Json metadataOfTflite(const FlatTable& model, const StoredBytesPtr& bytes, const Progress& progress)
{
    constexpr std::uint32_t mostEntries = 100;
    constexpr std::uint64_t longestText = 200;
    Json json = {{"schema_version", model.number<std::uint32_t>(tflite::Model::Version)}};
    for (std::uint32_t i = 0; i < std::min(model.count(tflite::Model::Metadata), mostEntries); ++i) {
        const FlatTable entry = model.item(tflite::Model::Metadata, i);
        const FlatLayout layout = layoutOfBuffer(model, entry.number<std::uint32_t>(tflite::NamedIndex::Index), bytes);
        const std::uint64_t size = layout.end.value_or(0) - layout.offset;
        std::string text = bytes->file().read(layout.offset, std::min(size, longestText), progress).toString();
        text.resize(text.find_last_not_of('\0') + 1);
        const bool isText = size <= longestText && printable(text) == text;
        json[nameText(entry.text(tflite::NamedIndex::Name))] = isText ? text : counted(size, "byte");
    }
    return json;
}

} // namespace

bool startsAsTflite(const File& file)
{
    return file.head().size() >= 8 && file.head().substr(4, 4) == "TFL3" &&
           load<std::uint32_t>(file.head().data()) < MiB;
}

TensorSetPtr openTflite(const Path& path, Survey& survey)
{
    const File& file = survey.open(path);
    if (!startsAsTflite(file)) {
        refuseForeignFile(file, survey.progress());
        throw Error(about(path), "does not start as a TFLite model does. Copy it again.");
    }
    const auto tensors = std::make_shared<AssembledTensors>("TFLite", path, KernelOrder::OHWI);
    TensorSetInfo& info = tensors->draft();
    info.files = {file};
    info.readGraph = [file](const Progress& progress) { return describeTflite(file, progress); };
    try {
        FlatFile flat(file, survey.progress());
        const FlatTable model(flat, flat.follow(0));
        const auto bytes = std::make_shared<const StoredBytes>(file);
        addTfliteConstants(model, bytes, *tensors);
        info.metadata = metadataOfTflite(model, bytes, survey.progress());
    } catch (const Damage& damage) {
        if (info.tensors.empty())
            throw Error(about(path), "its index cannot be read: {}. Copy it again.", damage.what());
        info.problems.push_back({.file = path, .message = damage.what()});
    }
    return tensors;
}

} // namespace tensorscope
