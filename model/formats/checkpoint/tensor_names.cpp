#include "model/formats/checkpoint/tensor_names.h"

#include "model/formats/checkpoint/bundle.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/checkpoint.pb.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Graph = tensorflow::TrackableObjectGraph;
using GraphNode = Graph::TrackableObject;
using ByKey = absl::flat_hash_map<std::string_view, TensorInfo*>;

constexpr std::string_view slotMarker = "/.OPTIMIZER_SLOT/";

std::string unescapeKey(std::string_view key)
{
    constexpr std::string_view valueSuffix = "/.ATTRIBUTES/VARIABLE_VALUE";
    if (key.ends_with(valueSuffix))
        key.remove_suffix(valueSuffix.size());
    if (key.find('.') == std::string_view::npos)
        return std::string(key);
    return absl::StrReplaceAll({key.data(), key.size()},
                               {{"/.ATTRIBUTES/", "/"}, {"/.OPTIMIZER_SLOT/", "/"}, {"..", "."}, {".S", "/"}});
}

void assignTf1Roles(std::vector<TensorInfo>& tensors, const ByKey& byKey)
{
    static const RE2 slot(
        "(Adam|AdamW|Adamax|Nadam|LAMB|Lion|Adafactor|Momentum|RMSProp|Adagrad|AdagradDA|Adadelta|Ftrl|"
        "ProximalAdagrad|LARSOptimizer|adam_[mv])(_\\d+)?");
    static const RE2 ownState(
        R"((^|/)beta[12]_power(_\d+)?$|^(training(_\d+)?/)?(Adam|Adamax|Nadam|SGD|RMSprop|Adagrad|Adadelta|Ftrl))"
        R"((_\d+)?/(iter|iterations|lr|learning_rate|decay|momentum|rho|beta_[12]|Variable(_\d+)?|.+/(m|v|vhat|rms|momentum|accumulator))$)");
    // A slot is named after its variable, below whatever scope the optimizer was made in.
    const auto endsWithVariable = [&byKey](std::string_view path) {
        while (!byKey.contains(path) && path.find('/') != std::string_view::npos)
            path.remove_prefix(path.find('/') + 1);
        return byKey.contains(path);
    };
    for (TensorInfo& tensor : tensors) {
        const std::string_view name = tensor.name;
        const std::size_t slash = name.rfind('/');
        const bool isSlot = slash != std::string_view::npos && RE2::FullMatch(name.substr(slash + 1), slot) &&
                            endsWithVariable(name.substr(0, slash));
        if (isSlot || RE2::PartialMatch(name, ownState))
            tensor.role = Role::OptimizerState;
        else if (name == "global_step")
            tensor.role = Role::Bookkeeping;
    }
}

bool hasChild(const GraphNode& node, std::initializer_list<std::string_view> names)
{
    return std::ranges::any_of(node.children(),
                               [&](const auto& child) { return std::ranges::count(names, child.local_name()) > 0; });
}

bool isOptimizer(const GraphNode& node)
{
    return node.slot_variables_size() > 0 ||
           (hasChild(node, {"_iterations", "iterations", "iter"}) &&
            hasChild(node, {"_learning_rate", "learning_rate", "_variables", "decay"}));
}

/// Marks the nodes that `pending` leads to, without entering those already marked.
template <typename Follow>
void markReachable(const Graph& graph, std::vector<int> pending, std::vector<bool>& marks, Follow follow)
{
    while (!pending.empty()) {
        const int id = pending.back();
        pending.pop_back();
        if (id < 0 || id >= graph.nodes_size() || marks[id])
            continue;
        marks[id] = true;
        for (const auto& child : graph.nodes(id).children()) {
            if (follow(graph.nodes(id), child.local_name()))
                pending.push_back(child.node_id());
        }
    }
}

/// State is what only an optimizer leads to. Keras 3 also reaches the model's weights through its optimizer.
std::vector<bool> optimizerNodes(const Graph& graph)
{
    std::vector<int> optimizers;
    std::vector<int> modelRoots = {0};
    for (int id = 0; id < graph.nodes_size(); ++id) {
        if (!isOptimizer(graph.nodes(id)))
            continue;
        optimizers.push_back(id);
        for (const auto& child : graph.nodes(id).children()) {
            if (child.local_name() == "_trainable_variables")
                modelRoots.push_back(child.node_id());
        }
    }
    std::vector<bool> ofModel(graph.nodes_size());
    for (const int id : optimizers)
        ofModel[id] = true;
    markReachable(graph, modelRoots, ofModel, [](const GraphNode&, const std::string&) { return true; });
    for (const int id : optimizers)
        ofModel[id] = false;
    std::vector<bool> reached = ofModel;
    markReachable(graph, optimizers, reached, [](const GraphNode&, const std::string&) { return true; });
    for (std::size_t id = 0; id < reached.size(); ++id)
        reached[id] = reached[id] && !ofModel[id];
    return reached;
}

/// A path such as "optimizer/_trainable_variables/0" says nothing about what the variable is.
bool isPositional(std::string_view path)
{
    static const RE2 pattern(
        R"((^|/)(_operations|_functional|_layers)/|(^|/)_?(trainable_|non_trainable_)?variables/\d+$)");
    return RE2::PartialMatch(path, pattern);
}

/// Newer optimizers name their state "Adam/m/dense/kernel" or "adam/dense_kernel_momentum".
std::string underItsVariable(const std::string& ownName, const absl::flat_hash_map<std::string, std::string>& weights)
{
    const std::string rest = ownName.substr(ownName.find('/') + 1);
    if (const std::size_t slash = rest.find('/'); slash != std::string::npos) {
        const auto weight = weights.find(absl::StrReplaceAll(rest.substr(slash + 1), {{"/", "_"}}));
        return weight == weights.end() ? ownName : weight->second + "/" + rest.substr(0, slash);
    }
    for (std::size_t cut = rest.rfind('_'); cut != std::string::npos && cut > 0; cut = rest.rfind('_', cut - 1)) {
        if (const auto weight = weights.find(rest.substr(0, cut)); weight != weights.end())
            return weight->second + "/" + rest.substr(cut + 1);
    }
    return ownName;
}

void applyGraph(const Graph& graph, const ByKey& byKey)
{
    const std::vector<bool> isState = optimizerNodes(graph);
    std::vector<std::pair<TensorInfo*, const std::string*>> variables;
    absl::flat_hash_map<std::string_view, int> uses;
    for (int id = 0; id < graph.nodes_size(); ++id) {
        for (const auto& attribute : graph.nodes(id).attributes()) {
            if (const auto found = byKey.find(attribute.checkpoint_key()); found != byKey.end()) {
                found->second->role = isState[id] ? Role::OptimizerState : found->second->role;
                variables.emplace_back(found->second, &attribute.full_name());
                ++uses[attribute.full_name()];
            }
        }
    }
    absl::flat_hash_map<std::string, std::string> weights;
    for (const Role role : {Role::Weight, Role::OptimizerState}) {
        for (const auto& [tensor, ownName] : variables) {
            if (tensor->role != role || ownName->empty() || *ownName == "Variable" || uses[*ownName] > 1)
                continue;
            if (isPositional(tensor->readableName))
                tensor->readableName = role == Role::Weight ? *ownName : underItsVariable(*ownName, weights);
            if (role == Role::Weight)
                weights[absl::StrReplaceAll(*ownName, {{"/", "_"}})] = tensor->readableName;
        }
    }
}

void dropClashingNames(std::vector<TensorInfo>& tensors, const ByKey& byKey)
{
    absl::flat_hash_map<std::string, int> uses;
    for (const TensorInfo& tensor : tensors)
        ++uses[tensor.readableName];
    for (TensorInfo& tensor : tensors) {
        if (uses[tensor.readableName] > 1 || byKey.contains(tensor.readableName))
            tensor.readableName.clear();
    }
}

} // namespace

void nameTensors(std::vector<TensorInfo>& tensors, std::string_view objectGraph)
{
    ByKey byKey(tensors.size());
    bool isTf2 = false;
    for (TensorInfo& tensor : tensors) {
        byKey.emplace(tensor.name, &tensor);
        if (tensor.name.find("/.ATTRIBUTES/") == std::string::npos)
            continue;
        isTf2 = true;
        tensor.readableName = unescapeKey(tensor.name);
        if (tensor.name.find(slotMarker) != std::string::npos)
            tensor.role = Role::OptimizerState;
        else if (tensor.readableName == "save_counter" || tensor.name.ends_with("OBJECT_CONFIG_JSON"))
            tensor.role = Role::Bookkeeping;
    }
    if (const auto graph = byKey.find(objectGraphKey); graph != byKey.end())
        graph->second->role = Role::Bookkeeping;
    if (!isTf2)
        return assignTf1Roles(tensors, byKey);
    if (Graph graph; parseMessage(objectGraph, graph))
        applyGraph(graph, byKey);
    dropClashingNames(tensors, byKey);
}

} // namespace tensorscope
