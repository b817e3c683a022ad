#include "model/formats/onnx/onnx_model.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/graphs/skim.h"
#include "model/formats/onnx/onnx_tensors.h"
#include "model/formats/stored/grid_values.h"
#include "model/formats/stored/scaled_values.h"
#include "model/io/byte_cursor.h"
#include <set>

namespace tensorscope {
namespace {

using OnnxNodes = google::protobuf::RepeatedPtrField<onnx::Node>;

/// In branches and loops too.
void forEachOnnxNode(const OnnxNodes& nodes, const std::function<void(const onnx::Node&)>& visitNode,
                     const std::function<void(const onnx::Graph&)>& visitGraph)
{
    const auto enter = [&](const onnx::Graph& inner) {
        visitGraph(inner);
        forEachOnnxNode(inner.node(), visitNode, visitGraph);
    };
    for (const onnx::Node& node : nodes) {
        visitNode(node);
        for (const onnx::Attribute& attribute : node.attribute()) {
            if (attribute.has_g())
                enter(attribute.g());
            std::ranges::for_each(attribute.graphs(), enter);
        }
    }
}

void forEachPartOf(const onnx::Model& model, const std::function<void(const onnx::Node&)>& visitNode,
                   const std::function<void(const onnx::Graph&)>& visitGraph)
{
    visitGraph(model.graph());
    forEachOnnxNode(model.graph().node(), visitNode, visitGraph);
    for (const auto& function : model.functions())
        forEachOnnxNode(function.node(), visitNode, visitGraph);
}

template <typename T>
Array arrayOfList(DType dtype, const google::protobuf::RepeatedField<T>& list)
{
    return Array{valuesOf<T>(dtype, {list.data(), static_cast<std::size_t>(list.size())}), {{list.size()}}}.detached();
}

/// The value of a Constant that is not stored as a tensor.
std::optional<Array> plainConstant(onnx::Attribute attribute)
{
    const std::string name = attribute.name();
    const bool isScalar = !name.ends_with('s');
    if (isScalar) {
        attribute.add_floats(attribute.f());
        attribute.add_ints(attribute.i());
        attribute.add_strings(attribute.s());
    }
    Array array;
    if (name.starts_with("value_float"))
        array = arrayOfList(DType::Float32, attribute.floats());
    else if (name.starts_with("value_int"))
        array = arrayOfList(DType::Int64, attribute.ints());
    else if (name.starts_with("value_string"))
        array = Array::ofStrings({attribute.strings().begin(), attribute.strings().end()}, {attribute.strings_size()});
    else
        return std::nullopt;
    if (isScalar)
        array.layout.shape = {};
    return array;
}

class OnnxTensorAdder {
public:
    OnnxTensorAdder(const File& file, AssembledTensors& tensors, Survey& survey)
        : m_path(file.path()), m_tensors(tensors), m_values(file, tensors.draft(), survey)
    {
    }

    void addAll(const onnx::Model& model)
    {
        forEachPartOf(
            model, [this](const onnx::Node& node) { addIfConstant(node); },
            [this](const onnx::Graph& inner) { addInitializers(inner); });
        forEachPartOf(model, [this](const onnx::Node& node) { addIfDequantising(node); }, [](const onnx::Graph&) {});
        addQuantisedByName();
    }

private:
    struct Added {
        TensorId id;
        ValueSourcePtr values;
    };

    void addInitializers(const onnx::Graph& inner)
    {
        for (const onnx::Tensor& tensor : inner.initializer())
            addStored(tensor.name(), tensor);
        for (const onnx::SparseTensor& tensor : inner.sparse_initializer())
            addSparse(tensor.values().name(), tensor);
    }

    void addIfConstant(const onnx::Node& node)
    {
        if (node.op_type() != "Constant" || node.output().empty() || node.attribute().empty())
            return;
        const onnx::Attribute& attribute = node.attribute(0);
        if (attribute.has_t())
            addStored(node.output(0), attribute.t());
        else if (attribute.has_sparse_tensor())
            addSparse(node.output(0), attribute.sparse_tensor());
        else if (const std::optional<Array> array = plainConstant(attribute))
            add({node.output(0)}, decodedValues(array->dtype(), array->layout.shape, m_path,
                                                [array](const Progress&) { return *array; }));
    }

    void addSparse(const std::string& name, const onnx::SparseTensor& tensor)
    {
        m_tensors.addUnsupported({.name = name, .shape = {tensor.dims().begin(), tensor.dims().end()}},
                                 "sparse tensors are unsupported.");
    }

    void addStored(const std::string& name, const onnx::Tensor& stored)
    {
        TensorInfo tensor{name, dtypeOfOnnx(stored.data_type()), {stored.dims().begin(), stored.dims().end()}};
        if (tensor.dtype == DType::Untyped)
            return m_tensors.addUnsupported(tensor,
                                            fmt::format("its ONNX type {} is unsupported.", stored.data_type()));
        if (isPackedInOnnx(tensor.dtype))
            tensor.bytes = (checkedItemCount(tensor.shape).value_or(0) + 1) / 2;
        ValueSourcePtr values;
        try {
            values = m_values.of(stored, tensor.dtype);
        } catch (const Error& error) {
            return m_tensors.addDefective(tensor, error.reason(), error.fields().subject);
        }
        add(tensor, values);
    }

    void add(TensorInfo tensor, const ValueSourcePtr& values)
    {
        tensor.role = isFloat(values->dtype) || values->shape.size() > 1 ? Role::Weight : Role::Bookkeeping;
        m_added.emplace(tensor.name, Added{m_tensors.add(tensor, values), values});
    }

    void addIfDequantising(const onnx::Node& node)
    {
        if (node.op_type() != "DequantizeLinear" || node.input_size() < 2 || node.output().empty())
            return;
        Scaling scaling{.axis = 1};
        for (const onnx::Attribute& attribute : node.attribute()) {
            if (attribute.name() == "axis")
                scaling.axis = attribute.i();
            if (attribute.name() == "block_size")
                scaling.blockSize = attribute.i();
        }
        addDequantised(node.output(0), {node.input(0), node.input(1), node.input_size() > 2 ? node.input(2) : ""},
                       scaling);
    }

    /// ONNX Runtime's integer ops take the scales elsewhere, and only the names tell which go together.
    void addQuantisedByName()
    {
        for (const auto& [name, added] : m_added) {
            const std::string stem = stemOf(name);
            const bool isMatrix = added.values->shape.size() == 2;
            const auto scales = m_added.find(stem + "_scale");
            if (stem == name || scales == m_added.end() || !m_added.contains(stem + "_zero_point"))
                continue;
            const bool areByColumn = isMatrix && scales->second.values->shape == Shape{added.values->shape.back()};
            addDequantised(stem, {name, stem + "_scale", stem + "_zero_point"}, {.axis = areByColumn ? 1 : 0});
        }
    }

    static std::string stemOf(const std::string& name)
    {
        constexpr std::string_view suffix = "_quantized";
        return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
    }

    /// The integers stay, as a copy of the weight that they stand for. `inputs` are those, their scales and any zero
    /// points.
    void addDequantised(const std::string& output, const std::array<std::string, 3>& inputs, Scaling scaling)
    {
        const auto isKnown = [this](const std::string& name) { return m_added.contains(name); };
        if (!isKnown(inputs[0]) || !isKnown(inputs[1]) || !(inputs[2].empty() || isKnown(inputs[2])))
            return;
        const Added& stored = m_added.at(inputs[0]);
        std::vector<TensorInfo>& all = m_tensors.draft().tensors;
        if (all[stored.id].role == Role::Copy)
            return;
        TensorInfo tensor{.name = isKnown(stemOf(inputs[0])) ? output : stemOf(inputs[0])};
        noteStoredAs(tensor, stored.values->dtype, all[stored.id].bytes);
        all[stored.id].role = Role::Copy;
        all[m_added.at(inputs[1]).id].role = Role::Bookkeeping;
        scaling.scales = m_added.at(inputs[1]).values;
        scaling.zeroPoints = inputs[2].empty() ? nullptr : m_added.at(inputs[2]).values;
        m_tensors.add(tensor, scaledValues(stored.values, scaling));
    }

    Path m_path;
    AssembledTensors& m_tensors;
    OnnxValues m_values;
    std::map<std::string, Added> m_added;
};

ModelGraph::Port portOfOnnx(const onnx::Port& stored)
{
    ModelGraph::Port port{.name = stored.name(), .tensor = stored.name()};
    const auto& type = stored.type().tensor_type();
    if (stored.type().has_tensor_type())
        port.dtype = dtypeName(dtypeOfOnnx(type.elem_type()));
    if (!type.has_shape())
        return port;
    port.shape.emplace();
    for (const auto& axis : type.shape().dim())
        port.shape->push_back(axis.has_dim_value() ? axis.dim_value() : -1);
    return port;
}

ModelGraph describeOnnx(const onnx::Model& model)
{
    const onnx::Graph& main = model.graph();
    ModelGraph::Signature signature{main.name().empty() ? "graph" : main.name()};
    std::set<std::string_view> initializers; // Older models list them as inputs too.
    for (const onnx::Tensor& tensor : main.initializer())
        initializers.insert(tensor.name());
    for (const onnx::Port& input : main.input()) {
        if (!initializers.contains(input.name()))
            signature.inputs.push_back(portOfOnnx(input));
    }
    std::ranges::transform(main.output(), std::back_inserter(signature.outputs), portOfOnnx);
    ModelGraph described{.signatures = {signature}, .producer = model.producer_name()};
    if (!model.producer_version().empty())
        described.producer += " " + model.producer_version();
    const auto count = [&described](const onnx::Node& node) {
        const bool isStandard = node.domain().empty() || node.domain() == "ai.onnx";
        ++described.ops[isStandard ? node.op_type() : node.domain() + "." + node.op_type()];
    };
    forEachPartOf(model, count, [](const onnx::Graph&) {});
    return described;
}

Json metadataOfOnnx(const onnx::Model& model)
{
    constexpr std::size_t mostEntries = 1000;
    Json json = {{"ir_version", model.ir_version()}};
    for (const auto& set : model.opset_import()) {
        if (json["opsets"].size() < mostEntries)
            json["opsets"][set.domain().empty() ? "ai.onnx" : nameText(set.domain())] = set.version();
    }
    if (!model.doc_string().empty())
        json["description"] = nameText(model.doc_string());
    for (const onnx::Entry& entry : model.metadata_props()) {
        if (json.size() < mostEntries)
            json[nameText(entry.key())] = nameText(entry.value());
    }
    return json;
}

} // namespace

/// Protobuf has no signature. A model starts with a small version, and has its graph after a few fields of text.
bool startsAsOnnx(const File& file, const Progress& progress)
try {
    constexpr std::uint64_t latestPlausibleVersion = 30;
    if (!file.head().starts_with('\x08'))
        return false;
    ByteCursor cursor(file, progress);
    cursor.skip(1);
    if (const std::uint64_t version = cursor.takeVarint(); version == 0 || version > latestPlausibleVersion)
        return false;
    for (std::uint64_t last = 1;;) {
        const std::uint64_t tag = cursor.takeVarint();
        const std::uint64_t field = tag >> 3;
        const std::uint64_t value = cursor.takeVarint();
        const bool isNumber = field == onnx::Model::kDocStringFieldNumber - 1; // The model's own version.
        if (field <= last || field > onnx::Model::kGraphFieldNumber || (tag & 7) != (isNumber ? 0 : 2))
            return false;
        if (field == onnx::Model::kGraphFieldNumber)
            return std::string_view("\x0a\x12").find(cursor.take<char>()) != std::string_view::npos;
        if (!isNumber && (value > MiB || !isUtf8(cursor.take(value))))
            return false;
        last = field;
    }
} catch (const Damage&) {
    return false;
}

TensorSetPtr openOnnx(const Path& path, Survey& survey)
{
    const File& file = survey.open(path);
    refuseLfsPointer(file);
    onnx::Model model;
    const std::optional<Problem> problem = skimMessage(file, model, survey.progress());
    if (!model.has_graph()) {
        refuseForeignFile(file, survey.progress());
        throw Error(about(path), "is not an ONNX model, or is damaged at its start. Copy it again.");
    }
    const auto tensors = std::make_shared<AssembledTensors>("ONNX", path);
    TensorSetInfo& info = tensors->draft();
    if (problem)
        info.problems.push_back(*problem);
    info.files = {file};
    info.metadata = metadataOfOnnx(model);
    info.readGraph = [described = describeOnnx(model)](const Progress&) { return described; };
    OnnxTensorAdder(file, *tensors, survey).addAll(model);
    return tensors;
}

} // namespace tensorscope
