#include "model/formats/checkpoint/object_tree.h"

#include <re2/re2.h>

#include <deque>
#include <set>

namespace tensorscope {
namespace {

bool isStepCounter(const std::string& name)
{
    return name == "_iterations" || name == "iterations" || name == "iter";
}

bool isHyperparameter(const std::string& name)
{
    static const RE2 pattern(R"(_?(current_)?(learning_rate|decay|weight_decay|momentum|rho|beta_?[12]?|epsilon))");
    return isStepCounter(name) || RE2::FullMatch(name, pattern);
}

} // namespace

ObjectTree::ObjectTree(const Graph& graph, const std::vector<bool>& isScalar)
    : m_graph(graph), m_isState(graph.nodes_size()), m_parents(graph.nodes_size()), m_weights(graph.nodes_size(), -1)
{
    std::vector<bool> areOptimizers(graph.nodes_size());
    for (int node = 0; node < graph.nodes_size(); ++node) {
        areOptimizers[node] = isOptimizer(node, isScalar);
        if (areOptimizers[node])
            markState(node, isScalar);
    }
    findPaths(areOptimizers);
}

ObjectPath ObjectTree::pathInModel(int node) const
{
    ObjectPath path;
    for (; m_parents[node].edge; node = m_parents[node].node)
        path.push_back(*m_parents[node].edge);
    std::ranges::reverse(path);
    return path;
}

std::optional<int> ObjectTree::weightOf(int state) const
{
    return m_weights[state] < 0 ? std::nullopt : std::optional(m_weights[state]);
}

std::vector<int> ObjectTree::listed(int node, std::string_view name) const
{
    std::vector<int> items;
    for (const auto& list : m_graph.nodes(node).children()) {
        if (list.local_name() != name || !isNode(list.node_id()))
            continue;
        for (const auto& item : m_graph.nodes(list.node_id()).children()) {
            if (isNode(item.node_id()))
                items.push_back(item.node_id());
        }
    }
    return items;
}

/// A model may hold a step counter and a learning rate too, so those alone prove nothing.
bool ObjectTree::isOptimizer(int node, const std::vector<bool>& isScalar) const
{
    const Graph::TrackableObject& object = m_graph.nodes(node);
    if (object.slot_variables_size() > 0)
        return true;
    const auto& children = object.children();
    const auto counter =
        std::ranges::find_if(children, [](const auto& child) { return isStepCounter(child.local_name()); });
    if (counter == children.end())
        return false;
    const bool listsItsCounter = std::ranges::count(listed(node, "_variables"), counter->node_id()) > 0;
    const bool isKerasOptimizer =
        counter->local_name() == "_iterations" && !listed(node, "_trainable_variables").empty();
    const auto isSetting = [&](const auto& child) {
        return isNode(child.node_id()) && isScalar[child.node_id()] && isHyperparameter(child.local_name());
    };
    return listsItsCounter || isKerasOptimizer || (children.size() > 1 && std::ranges::all_of(children, isSetting));
}

/// Keras 3 also reaches the model's weights through its optimizer.
void ObjectTree::markState(int optimizer, const std::vector<bool>& isScalar)
{
    const std::vector<int> trained = listed(optimizer, "_trainable_variables");
    const std::set<int> weights(trained.begin(), trained.end());
    for (const auto& child : m_graph.nodes(optimizer).children()) {
        if (!isNode(child.node_id()))
            continue;
        if (isScalar[child.node_id()])
            m_isState[child.node_id()] = true;
        const auto& members = m_graph.nodes(child.node_id()).children();
        if (members.empty() || !std::isdigit(static_cast<unsigned char>(members[0].local_name().c_str()[0])))
            continue; // It is no list.
        const std::vector<int> items = listed(optimizer, child.local_name());
        const bool followsWeights = items.size() == trained.size() && child.local_name() != "_variables";
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (weights.contains(items[i]))
                continue;
            m_isState[items[i]] = true;
            if (followsWeights)
                m_weights[items[i]] = trained[i];
        }
    }
}

void ObjectTree::findPaths(const std::vector<bool>& areOptimizers)
{
    for (std::deque<int> pending = {0}; !pending.empty() && isNode(0); pending.pop_front()) {
        const int parent = pending.front();
        if (areOptimizers[parent])
            continue;
        for (const auto& child : m_graph.nodes(parent).children()) {
            const int node = child.node_id();
            if (isNode(node) && node != 0 && !m_parents[node].edge) {
                m_parents[node] = {parent, &child.local_name()};
                pending.push_back(node);
            }
        }
    }
}

} // namespace tensorscope
