#include "model/formats/checkpoint/tensor_names.h"

#include "model/formats/checkpoint/bundle.h"
#include "model/formats/checkpoint/graph_names.h"
#include "model/formats/tensor_proto/tensor_proto.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

void assignTf1Roles(std::vector<TensorInfo>& tensors, const TensorsByKey& byKey)
{
    static const RE2 slot(
        "(Adam|AdamW|Adamax|Nadam|LAMB|Lion|Adafactor|Momentum|RMSProp|Adagrad|AdagradDA|Adadelta|Ftrl|"
        "ProximalAdagrad|LARSOptimizer|AdamWeightDecay(Optimizer)?|(adam|lamb)_[mv])(_\\d+)?");
    static const RE2 meshSlot("(?s)(.+)_slot_(m|v|vr|vc)", RE2::Latin1); // Adafactor's, as in T5.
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
        std::string variable;
        const bool isMeshSlot = name.find("_slot_") != std::string_view::npos &&
                                RE2::FullMatch(name, meshSlot, &variable) && byKey.contains(variable);
        if (isSlot || isMeshSlot || RE2::PartialMatch(name, ownState))
            tensor.role = Role::OptimizerState;
        else if (name == "global_step")
            tensor.role = Role::Bookkeeping;
    }
}

void dropClashingNames(std::vector<TensorInfo>& tensors, const TensorsByKey& byKey)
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

void nameTensors(std::vector<TensorInfo>& tensors, std::string_view objectGraph,
                 const std::function<std::uint32_t(TensorId)>& checksumOf)
{
    TensorsByKey byKey(tensors.size());
    bool isTf2 = false;
    for (TensorInfo& tensor : tensors) {
        byKey.emplace(tensor.name, &tensor);
        if (!isObjectKey(tensor.name))
            continue;
        isTf2 = true;
        tensor.readableName = plainKey(tensor.name);
        if (isSlotKey(tensor.name))
            tensor.role = Role::OptimizerState;
        else if (tensor.readableName == "save_counter" || tensor.name.ends_with("OBJECT_CONFIG_JSON"))
            tensor.role = Role::Bookkeeping;
    }
    if (const auto graph = byKey.find(objectGraphKey); graph != byKey.end())
        graph->second->role = Role::Bookkeeping;
    if (!isTf2)
        return assignTf1Roles(tensors, byKey);
    if (ObjectTree::Graph graph; parseMessage(objectGraph, graph))
        nameByGraph(graph, byKey, [&](const TensorInfo& tensor) { return checksumOf(&tensor - tensors.data()); });
    dropClashingNames(tensors, byKey);
}

} // namespace tensorscope
