#include "model/formats/checkpoint/graph_names.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <ranges>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Graph = ObjectTree::Graph;

/// A path such as "optimizer/_trainable_variables/0" says nothing about what the variable is.
bool isPositional(std::string_view path)
{
    static const RE2 pattern(
        R"((^|/)(_operations|_functional|_layers)/|(^|/)_?((non_)?trainable_|all_)?variables/\d+$)");
    return RE2::PartialMatch(path, pattern);
}

bool isNumber(const std::string& edge)
{
    return edge.find_first_not_of("0123456789") == std::string::npos;
}

std::string leafOf(const std::string& name)
{
    return name.substr(name.rfind('/') + 1);
}

/// With its last slash.
std::string scopeOf(const std::string& name)
{
    return name.substr(0, name.rfind('/') + 1);
}

/// Keras 3 stores "block_3/kernel" for a weight that block_3 reaches by "fc1/_kernel". Both parts are needed.
std::string kerasName(const ObjectPath& path, const std::string& storedName, bool isStoredNameUnique)
{
    const auto isLayerList = [](const std::string& edge) { return edge == "_operations" || edge == "_layers"; };
    const auto list = std::find_if(path.rbegin(), path.rend(), isLayerList).base();
    const bool isInNumberedLayer = list != path.begin() && list != path.end();
    ObjectPath inner(isInNumberedLayer ? list + 1 : path.begin(), path.end());
    if (inner.empty() || isPositional(absl::StrJoin(inner, "/")))
        return storedName;
    for (std::string& edge : inner)
        edge.erase(0, edge.starts_with('_') && edge.size() > 1 ? 1 : 0);

    // The first part of either names the layer or the model as a whole.
    const auto namedEdges = std::ranges::count_if(inner, std::not_fn(isNumber)) - (isInNumberedLayer ? 0 : 1);
    if (isStoredNameUnique && std::ranges::count(storedName, '/') >= namedEdges)
        return storedName;
    return (isInNumberedLayer ? scopeOf(storedName) : "") + absl::StrJoin(inner, "/");
}

class GraphNamer {
public:
    GraphNamer(const Graph& graph, const TensorsByKey& byKey)
        : m_graph(graph), m_variables(variablesOf(graph, byKey)), m_tree(graph, scalarsAmong(m_variables))
    {
    }

    void assignRoles()
    {
        static const RE2 ofMetric(R"((^|/)(keras_api/metrics|_metrics|_compile_metrics|_loss_tracker)/)");
        for (int node = 0; node < m_graph.nodes_size(); ++node) {
            TensorInfo* tensor = m_variables[node];
            if (!tensor || tensor->role != Role::Weight)
                continue;
            if (m_tree.isOptimizerState(node))
                tensor->role = Role::OptimizerState;
            else if (leafOf(tensor->storedName) == "seed_generator_state" || RE2::PartialMatch(tensor->name, ofMetric))
                tensor->role = Role::Bookkeeping;
        }
    }

    /// Keras 3's export() stores the variables of its functions a second time, in no fixed order. Each weight accounts
    /// for one of those, and any that is left over is a weight of its own.
    void findCopies(const std::function<std::uint32_t(const TensorInfo&)>& checksumOf)
    {
        using Likeness = std::tuple<std::string, DType, Shape, std::uint32_t>;
        const auto likenessOf = [&](const TensorInfo& tensor) {
            return Likeness(tensor.storedName, tensor.dtype, tensor.shape, checksumOf(tensor));
        };
        std::multimap<Likeness, const TensorInfo*> originals;
        for (const int node : m_tree.listed(0, "variables")) {
            if (m_variables[node])
                originals.emplace(likenessOf(*m_variables[node]), m_variables[node]);
        }
        for (const int node : m_tree.listed(0, "_all_variables")) {
            TensorInfo* tensor = m_variables[node];
            if (!tensor || !tensor->name.starts_with("_all_variables/"))
                continue;
            const auto [original, end] = originals.equal_range(likenessOf(*tensor));
            if (original == end)
                continue;
            tensor->role = Role::Copy;
            tensor->storedName.clear();
            m_copies.emplace_back(tensor, original->second);
            originals.erase(original);
        }
    }

    void assignNames()
    {
        nameModel();
        nameOptimizerState();
        for (const auto& [copy, original] : m_copies)
            copy->readableName = original->readableName + " (copy)";
    }

private:
    static std::vector<TensorInfo*> variablesOf(const Graph& graph, const TensorsByKey& byKey)
    {
        std::vector<TensorInfo*> variables(graph.nodes_size());
        for (int node = 0; node < graph.nodes_size(); ++node) {
            for (const auto& attribute : graph.nodes(node).attributes()) {
                const auto found = byKey.find(attribute.checkpoint_key());
                if (found == byKey.end() || attribute.name() != "VARIABLE_VALUE")
                    continue;
                variables[node] = found->second;
                if (attribute.full_name() != "Variable")
                    found->second->storedName = attribute.full_name();
            }
        }
        return variables;
    }

    static std::vector<bool> scalarsAmong(const std::vector<TensorInfo*>& variables)
    {
        std::vector<bool> areScalars;
        for (const TensorInfo* tensor : variables)
            areScalars.push_back(tensor && tensor->shape.empty());
        return areScalars;
    }

    /// Keras 3 leaves these on every model, with or without an optimizer.
    bool isOfKeras3() const
    {
        return std::ranges::any_of(m_graph.nodes(), [](const auto& node) {
            return std::ranges::any_of(node.children(), [](const auto& child) {
                return child.local_name() == "_inbound_nodes" || child.local_name() == "_trainable_variables_indices";
            });
        });
    }

    void nameModel()
    {
        absl::flat_hash_map<std::string_view, int> uses;
        for (const TensorInfo* tensor : m_variables) {
            if (tensor)
                ++uses[tensor->storedName];
        }
        // Freezing a layer changes its key, and must not change its name.
        const bool namesAll = isOfKeras3();
        std::vector<TensorInfo*> renamed;
        for (int node = 0; node < m_graph.nodes_size(); ++node) {
            TensorInfo* tensor = m_variables[node];
            if (!tensor || !tensor->isOfModel() || tensor->name.starts_with("save_counter/"))
                continue;
            const bool hasPositionalKey = isPositional(tensor->readableName);
            const ObjectPath path = m_tree.pathInModel(node);
            if (!hasPositionalKey && !(namesAll && path.size() > 1))
                continue;
            tensor->placeInModel = absl::StrJoin(path, "/");
            const std::string& stored = tensor->storedName;
            if (const std::string name = kerasName(path, stored, !stored.empty() && uses[stored] == 1); !name.empty()) {
                tensor->readableName = name;
                renamed.push_back(tensor);
            }
        }
        // The graph's own order changes with what else is saved, and a weight's number must not.
        std::ranges::stable_sort(renamed, naturalLess, &TensorInfo::placeInModel);
        nameAfterTheirModels(renamed);
        numberRepeatedNames(renamed);
    }

    /// Where several models are saved together, as a generator and a discriminator are, and their names clash.
    static void nameAfterTheirModels(const std::vector<TensorInfo*>& tensors)
    {
        const auto modelOf = [](const TensorInfo* tensor) {
            return tensor->placeInModel.substr(0, tensor->placeInModel.find('/') + 1);
        };
        const auto isInNamedModel = [&](const TensorInfo* tensor) { return !isPositional(modelOf(tensor) + "0"); };
        absl::flat_hash_map<std::string, std::string> models;
        bool doNamesClash = false;
        for (const TensorInfo* tensor : tensors | std::views::filter(isInNamedModel))
            doNamesClash |= models.emplace(tensor->readableName, modelOf(tensor)).first->second != modelOf(tensor);
        if (!doNamesClash)
            return;
        for (TensorInfo* tensor : tensors | std::views::filter(isInNamedModel)) {
            if (!tensor->readableName.starts_with(modelOf(tensor)))
                tensor->readableName.insert(0, modelOf(tensor));
        }
    }

    void nameOptimizerState()
    {
        absl::flat_hash_map<std::string, const TensorInfo*> weights;
        for (const TensorInfo* tensor : m_variables) {
            if (tensor && tensor->role == Role::Weight && !tensor->storedName.empty())
                weights[absl::StrReplaceAll(tensor->storedName, {{"/", "_"}})] = tensor;
        }
        std::vector<TensorInfo*> renamed;
        for (int node = 0; node < m_graph.nodes_size(); ++node) {
            TensorInfo* tensor = m_variables[node];
            if (!tensor || tensor->role != Role::OptimizerState || tensor->storedName.empty() ||
                !isPositional(tensor->readableName))
                continue;
            const std::optional<int> weightNode = m_tree.weightOf(node);
            const auto [weight, slot] =
                slotOf(tensor->storedName, weightNode ? m_variables[*weightNode] : nullptr, weights);
            tensor->readableName = weight ? weight->readableName + "/" + slot : tensor->storedName;
            if (weight && !weight->placeInModel.empty())
                tensor->placeInModel = weight->placeInModel + "/" + slot;
            renamed.push_back(tensor);
        }
        numberRepeatedNames(renamed);
    }

    /// Newer optimizers name their state "Adam/m/dense/kernel" or "adam/dense_kernel_momentum".
    static std::pair<const TensorInfo*, std::string>
    slotOf(const std::string& storedName, const TensorInfo* knownWeight,
           const absl::flat_hash_map<std::string, const TensorInfo*>& weights)
    {
        const std::string rest = storedName.substr(storedName.find('/') + 1);
        if (const std::size_t slash = rest.find('/'); slash != std::string::npos) {
            const auto found = weights.find(absl::StrReplaceAll(rest.substr(slash + 1), {{"/", "_"}}));
            if (knownWeight || found != weights.end())
                return {knownWeight ? knownWeight : found->second, rest.substr(0, slash)};
            return {};
        }
        if (knownWeight) {
            const std::string leaf = leafOf(knownWeight->storedName) + "_";
            if (const std::size_t at = rest.rfind(leaf); at != std::string::npos)
                return {knownWeight, rest.substr(at + leaf.size())};
        }
        for (std::size_t cut = rest.rfind('_'); cut != std::string::npos && cut > 0; cut = rest.rfind('_', cut - 1)) {
            if (const auto found = weights.find(rest.substr(0, cut)); found != weights.end())
                return {found->second, rest.substr(cut + 1)};
        }
        return {};
    }

    /// The number goes before the last part, so that a pattern such as "*/kernel" still matches.
    static void numberRepeatedNames(const std::vector<TensorInfo*>& tensors)
    {
        absl::flat_hash_map<std::string, std::vector<TensorInfo*>> byName;
        for (TensorInfo* tensor : tensors)
            byName[tensor->readableName].push_back(tensor);
        for (const auto& [name, namesakes] : byName) {
            for (std::size_t i = 0; namesakes.size() > 1 && i < namesakes.size(); ++i)
                namesakes[i]->readableName = fmt::format("{}{}/{}", scopeOf(name), i, leafOf(name));
        }
    }

    const Graph& m_graph;
    std::vector<TensorInfo*> m_variables; ///< By node; null for those that are none.
    ObjectTree m_tree;
    std::vector<std::pair<TensorInfo*, const TensorInfo*>> m_copies;
};

} // namespace

void nameByGraph(const Graph& graph, const TensorsByKey& byKey,
                 const std::function<std::uint32_t(const TensorInfo&)>& checksumOf)
{
    if (graph.nodes().empty())
        return;
    GraphNamer namer(graph, byKey);
    namer.assignRoles();
    namer.findCopies(checksumOf);
    namer.assignNames();
}

} // namespace tensorscope
