#include "model/formats/graphs/frozen_graph.h"

#include "model/data/numbers.h"
#include "model/formats/graphs/saved_model.h"
#include "model/formats/graphs/skim.h"
#include "model/formats/stored/flat_values.h"
#include "model/formats/stored/grid_values.h"
#include "model/formats/stored/scaled_values.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/graph.pb.h"
#include <re2/re2.h>
#include <set>

namespace tensorscope {
namespace {

const graph::Node::Value* attributeOf(const graph::Node& node, std::string_view key)
{
    const auto found = std::ranges::find(node.attr(), key, &graph::Node::Attribute::key);
    return found == node.attr().end() ? nullptr : &found->value();
}

/// An input is "name", "name:1" or "^name".
std::string nodeNamedBy(const std::string& input)
{
    const std::size_t start = input.starts_with('^') ? 1 : 0;
    return input.substr(start, input.find(':') - start);
}

/// By the formulas of TensorFlow's Dequantize. Nothing for a mode or a range that they do not cover.
std::optional<Scaling> scalingOfRange(const graph::Node& node, DType dtype, double low, double high, const Path& file)
{
    const double levels = std::ldexp(1.0, 8 * static_cast<int>(widthOf(dtype)));
    const double least = kindOf(dtype) == Kind::Signed ? -levels / 2 : 0;
    const graph::Node::Value* stated = attributeOf(node, "mode");
    const std::string mode = stated ? stated->s() : "MIN_COMBINED";
    double scale = (high - low) / (levels - 1);
    double zeroPoint = least - low / scale;
    if (mode == "MIN_FIRST") {
        zeroPoint = least - std::round(low / scale);
    } else if (mode == "SCALED") {
        const graph::Node::Value* narrow = attributeOf(node, "narrow_range");
        scale = high / (least + levels - 1);
        if (least < 0)
            scale = std::max(scale, low / (least + (narrow && narrow->b() ? 1 : 0)));
        zeroPoint = 0;
    }
    if (!std::isfinite(zeroPoint))
        return std::nullopt;
    return Scaling{listedValues({scale}, file), listedValues({zeroPoint}, file)};
}

class ConstantAdder {
public:
    ConstantAdder(const File& file, AssembledTensors& tensors, const Progress& progress)
        : m_bytes(std::make_shared<StoredBytes>(file)), m_tensors(tensors), m_progress(progress)
    {
    }

    void addAll(const graph::Graph& whole)
    {
        addNodes(whole.node(), "");
        for (const auto& function : whole.library().function())
            addNodes(function.node_def(), function.signature().name() + "/");
    }

private:
    struct Constant {
        TensorId id;
        ValueSourcePtr values;
    };

    void addNodes(const google::protobuf::RepeatedPtrField<graph::Node>& nodes, const std::string& scope)
    {
        m_constants.clear();
        for (const graph::Node& node : nodes) {
            const graph::Node::Value* value = node.op() == "Const" ? attributeOf(node, "value") : nullptr;
            if (value)
                addConstant(node.name(), scope, value->tensor());
        }
        for (const graph::Node& node : nodes) {
            if (node.op() == "Dequantize" && node.input_size() >= 3)
                addDequantised(node, scope);
        }
    }

    void addConstant(const std::string& name, const std::string& scope, const graph::Tensor& stored)
    {
        TensorInfo tensor{.name = scope + name, .dtype = dtypeFromNumber(stored.dtype())};
        for (const auto& axis : stored.tensor_shape().dim())
            tensor.shape.push_back(axis.size());
        // Shapes, axes and messages are the graph's own.
        tensor.role = isFloat(tensor.dtype) || tensor.shape.size() > 1 ? Role::Weight : Role::Bookkeeping;
        const Located& content = stored.tensor_content();
        const File& file = m_bytes->file();
        ValueSourcePtr values;
        if (isNumeric(tensor.dtype) && content.place_size() > 0) {
            values = flatValues(tensor.dtype, tensor.shape,
                                {m_bytes, content.place_offset(), content.place_offset() + content.place_size()});
        } else {
            const auto decode = [file, offset = stored.place_offset(),
                                 size = stored.place_size()](const Progress& progress) {
                tensorflow::TensorProto proto;
                readLocatedMessage(file, offset, size, proto, progress);
                return decodeTensor(proto);
            };
            values = decodedValues(tensor.dtype, tensor.shape, file.path(), decode);
        }
        if (const TensorId id = m_tensors.add(tensor, values); !m_tensors.evidentProblem(id))
            m_constants[name] = {id, values};
    }

    const Constant* constantAt(const graph::Node& node, int input) const
    {
        const auto found = m_constants.find(nodeNamedBy(node.input(input)));
        return found == m_constants.end() || !isNumeric(found->second.values->dtype) ? nullptr : &found->second;
    }

    /// The integers stay, as a copy of the weight that they stand for.
    void addDequantised(const graph::Node& node, const std::string& scope)
    try {
        const Constant* stored = constantAt(node, 0);
        std::vector<double> range;
        for (const Constant* end : {constantAt(node, 1), constantAt(node, 2)}) {
            if (end && end->values->shape.empty())
                range.push_back(static_cast<double>(numberAt(end->values->read({}, m_progress).values, 0)));
        }
        if (!stored || range.size() < 2)
            return;
        const DType dtype = stored->values->dtype;
        const std::optional<Scaling> scaling = scalingOfRange(node, dtype, range[0], range[1], m_bytes->file().path());
        if (!scaling)
            return;
        TensorInfo tensor{.name = scope + node.name()};
        noteStoredAs(tensor, dtype, m_tensors.tensor(stored->id).bytes);
        m_tensors.draft().tensors[stored->id].role = Role::Copy;
        m_tensors.add(tensor, scaledValues(stored->values, *scaling));
    } catch (const Damage&) {
        return; // The constant with the range says so itself.
    }

    StoredBytesPtr m_bytes;
    AssembledTensors& m_tensors;
    const Progress& m_progress;
    std::map<std::string, Constant> m_constants;
};

/// A graph does not say what its outputs are, but they are among the nodes that no other uses.
ModelGraph describeFrozenGraph(const graph::Graph& whole)
{
    ModelGraph model{.signatures = {{"graph"}}};
    std::set<std::string> used;
    for (const graph::Node& node : whole.node()) {
        ++model.ops[node.op()];
        for (const std::string& input : node.input())
            used.insert(nodeNamedBy(input));
    }
    for (const auto& function : whole.library().function()) {
        for (const graph::Node& node : function.node_def())
            ++model.ops[node.op()];
    }
    static const std::set<std::string_view> neverOutputs = {"Const", "NoOp", "Assert", "Assign", "AssignVariableOp"};
    for (const graph::Node& node : whole.node()) {
        const bool isInput = node.op().starts_with("Placeholder");
        if (!isInput && (used.contains(node.name()) || neverOutputs.contains(node.op())))
            continue;
        ModelGraph::Port port{.name = node.name(), .tensor = node.name() + ":0"};
        // T is the type of what an op takes, which only some also give.
        static const RE2 keepsType(
            "Identity|Softmax|Sigmoid|Tanh|Relu6?|BiasAdd|Add(V2)?|Mul|MatMul|Reshape|Squeeze|ConcatV2");
        if (const auto* type = attributeOf(node, RE2::FullMatch(node.op(), keepsType) ? "T" : "dtype"))
            port.dtype = dtypeName(dtypeFromNumber(type->type()));
        if (const graph::Node::Value* shape = isInput ? attributeOf(node, "shape") : nullptr)
            port.shape = shapeOfPort(shape->shape());
        (isInput ? model.signatures.front().inputs : model.signatures.front().outputs).push_back(std::move(port));
    }
    return model;
}

} // namespace

bool startsAsGraph(const File& file)
{
    // The first node, with its name and its op.
    static const RE2 start(
        R"((?s)^\x0a[\x80-\xff]{0,4}[\x00-\x7f]\x0a([\x01-\x7f])([\w./>-]+)\x12([\x01-\x7f])([A-Z_]\w*))", RE2::Latin1);
    char nameSize = 0;
    char opSize = 0;
    std::string name;
    std::string op;
    return RE2::PartialMatch(file.head(), start, &nameSize, &name, &opSize, &op) && std::ssize(name) == nameSize &&
           std::ssize(op) >= opSize;
}

TensorSetPtr openFrozenGraph(const Path& path, Survey& survey)
{
    const File& file = survey.open(path);
    const auto tensors = std::make_shared<AssembledTensors>("frozen graph", path, KernelOrder::HWIO);
    graph::Graph whole;
    if (const std::optional<Problem> problem = skimMessage(file, whole, survey.progress()))
        tensors->draft().problems.push_back(*problem);
    tensors->draft().files = {file};
    tensors->draft().readGraph = [model = describeFrozenGraph(whole)](const Progress&) { return model; };
    ConstantAdder(file, *tensors, survey.progress()).addAll(whole);
    return tensors;
}

void addConstantsOfSavedModel(const File& file, AssembledTensors& tensors, const Progress& progress)
{
    graph::SavedGraphs saved;
    if (const std::optional<Problem> problem = skimMessage(file, saved, progress))
        tensors.draft().problems.push_back(*problem);
    tensors.draft().files = {file};
    if (saved.meta_graphs_size() > 0)
        ConstantAdder(file, tensors, progress).addAll(saved.meta_graphs(0).graph_def());
}

} // namespace tensorscope
