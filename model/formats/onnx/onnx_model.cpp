#include "model/formats/onnx/onnx_model.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/graphs/skim.h"
#include "model/formats/onnx/onnx_tensors.h"
#include "model/formats/stored/grid_values.h"
#include "model/formats/stored/scaled_values.h"
#include "model/io/byte_cursor.h"
#include <re2/re2.h>
#include <set>

namespace tensorscope {
namespace {

using OnnxNodes = google::protobuf::RepeatedPtrField<onnx::Node>;

/// In branches and loops too.
void countOps(const OnnxNodes& nodes, ModelGraph& model)
{
    for (const onnx::Node& node : nodes) {
        const bool isStandard = node.domain().empty() || node.domain() == "ai.onnx";
        ++model.ops[isStandard ? node.op_type() : node.domain() + "." + node.op_type()];
        for (const onnx::Attribute& attribute : node.attribute()) {
            countOps(attribute.g().node(), model);
            for (const onnx::Graph& inner : attribute.graphs())
                countOps(inner.node(), model);
        }
    }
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
        addScope(&model.graph(), model.graph().node());
        for (const auto& function : model.functions())
            addScope(nullptr, function.node());
    }

private:
    struct Added {
        TensorId id;
        ValueSourcePtr values;
    };

    /// A graph sees the names of those around it, and its siblings may use its own again.
    void addScope(const onnx::Graph* own, const OnnxNodes& nodes)
    {
        m_scopes.emplace_back();
        if (own)
            addInitializers(*own);
        for (const onnx::Node& node : nodes)
            addIfConstant(node);
        for (const onnx::Node& node : nodes) {
            addIfDequantising(node);
            addWeightOfIntegerOp(node);
            for (const onnx::Attribute& attribute : node.attribute()) {
                if (attribute.has_g())
                    addScope(&attribute.g(), attribute.g().node());
                for (const onnx::Graph& inner : attribute.graphs())
                    addScope(&inner, inner.node());
            }
        }
        m_scopes.pop_back();
    }

    const Added* find(const std::string& name) const
    {
        for (auto scope = m_scopes.rbegin(); scope != m_scopes.rend(); ++scope) {
            if (const auto found = scope->find(name); found != scope->end())
                return &found->second;
        }
        return nullptr;
    }

    static std::int64_t integerAttribute(const onnx::Node& node, std::string_view name, std::int64_t otherwise)
    {
        const auto found = std::ranges::find(node.attribute(), name, &onnx::Attribute::name);
        return found == node.attribute().end() ? otherwise : found->i();
    }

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
        m_scopes.back().emplace(tensor.name, Added{m_tensors.add(tensor, values), values});
    }

    void addIfDequantising(const onnx::Node& node)
    {
        if (node.op_type() != "DequantizeLinear" || node.input_size() < 2 || node.output().empty())
            return;
        addDequantised(
            node.output(0), {node.input(0), node.input(1), node.input_size() > 2 ? node.input(2) : ""},
            {.axis = integerAttribute(node, "axis", 1), .blockSize = integerAttribute(node, "block_size", 0)});
    }

    /// Some of these ops take the scales elsewhere. ONNX Runtime's names tell which go with the weight, and the op
    /// which of its axes is that of the outputs.
    void addWeightOfIntegerOp(const onnx::Node& node)
    {
        static const RE2 ofConvolution("ConvInteger|QLinearConv");
        static const RE2 ofProduct("MatMulInteger(ToFloat)?|QLinearMatMul|DynamicQuantizeMatMul|QGemm");
        const bool isConvolution = RE2::FullMatch(node.op_type(), ofConvolution);
        const bool isAxisKnown = isConvolution || RE2::FullMatch(node.op_type(), ofProduct);
        for (const std::string& input : node.input()) {
            const std::string stem = stemOf(input);
            const Added* scales = stem == input ? nullptr : find(stem + "_scale");
            if (!scales || !(isAxisKnown || checkedItemCount(scales->values->shape) == 1))
                continue;
            const bool areOutputsFirst = isConvolution || integerAttribute(node, "transB", 0) != 0;
            addDequantised(stem, {input, stem + "_scale", stem + "_zero_point"}, {.axis = areOutputsFirst ? 0 : -1});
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
        const Added* stored = find(inputs[0]);
        const Added* scales = find(inputs[1]);
        const Added* zeroPoints = find(inputs[2]);
        std::vector<TensorInfo>& all = m_tensors.draft().tensors;
        if (!stored || !scales || (!zeroPoints && !inputs[2].empty()) || all[stored->id].role == Role::Copy)
            return;
        TensorInfo tensor{.name = find(stemOf(inputs[0])) ? output : stemOf(inputs[0])};
        noteStoredAs(tensor, stored->values->dtype, all[stored->id].bytes);
        all[stored->id].role = Role::Copy;
        all[scales->id].role = Role::Bookkeeping;
        scaling.scales = scales->values;
        scaling.zeroPoints = zeroPoints ? zeroPoints->values : nullptr;
        m_tensors.add(tensor, scaledValues(stored->values, scaling));
    }

    Path m_path;
    AssembledTensors& m_tensors;
    OnnxValues m_values;
    std::vector<std::map<std::string, Added>> m_scopes; ///< The innermost last.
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
    countOps(main.node(), described);
    for (const auto& function : model.functions())
        countOps(function.node(), described);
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
    const auto tensors = std::make_shared<AssembledTensors>("ONNX", path, KernelOrder::OIHW);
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
