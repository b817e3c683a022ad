#include "model/export/object_graph.h"

#include "model/formats/checkpoint/object_keys.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/checkpoint.pb.h"

#include <set>

namespace tensorscope {
namespace {

template <typename Field, typename Test>
void eraseFrom(Field& field, Test test)
{
    field.erase(std::remove_if(field.begin(), field.end(), test), field.end());
}

using Graph = tensorflow::TrackableObjectGraph;

/// An object that is to be reached by another path.
struct Move {
    ObjectPath from;
    ObjectPath to;
};

/// `to` without as many last edges as `from` has past `depth`, if those are the same edges.
std::optional<ObjectPath> newPrefix(const Move& move, std::size_t depth)
{
    const auto kept = static_cast<std::ptrdiff_t>(move.from.size() - depth);
    if (std::ssize(move.to) < kept || !std::equal(move.from.end() - kept, move.from.end(), move.to.end() - kept))
        return std::nullopt;
    return ObjectPath(move.to.begin(), move.to.end() - kept);
}

/// Finds the largest objects that move as a whole, so that they keep the other edges among their parts. `variables`
/// are sorted, and their old paths agree up to `depth`.
void findMovedObjects(std::span<const Move> variables, std::size_t depth, std::vector<Move>& objects)
{
    const ObjectPath from(variables.front().from.begin(), variables.front().from.begin() + static_cast<int>(depth));
    const std::optional<ObjectPath> to = newPrefix(variables.front(), depth);
    if (to && std::ranges::all_of(variables, [&](const Move& each) { return newPrefix(each, depth) == to; })) {
        if (*to != from)
            objects.push_back({from, *to});
        return;
    }
    while (!variables.empty() && variables.front().from.size() == depth)
        variables = variables.subspan(1);
    while (!variables.empty()) {
        const auto sharesEdge = [&](const Move& each) { return each.from[depth] == variables.front().from[depth]; };
        const auto count =
            static_cast<std::size_t>(std::ranges::partition_point(variables, sharesEdge) - variables.begin());
        findMovedObjects(variables.first(count), depth + 1, objects);
        variables = variables.subspan(count);
    }
}

class GraphEditor {
public:
    explicit GraphEditor(Graph& graph) : m_graph(graph) {}

    /// All are cut loose before any is attached, since two may trade places.
    void apply(const std::vector<Move>& objects)
    {
        std::vector<std::pair<int, ObjectPath>> loose;
        for (const Move& move : objects) {
            if (const std::optional<int> node = detach(move.from))
                loose.emplace_back(*node, move.to);
        }
        std::ranges::stable_sort(loose, {}, [](const auto& entry) { return entry.second.size(); });
        for (const auto& [node, path] : loose)
            attach(node, path);
    }

private:
    std::optional<int> childOf(int parent, const std::string& name) const
    {
        for (const auto& child : m_graph.nodes(parent).children()) {
            if (child.local_name() == name && child.node_id() >= 0 && child.node_id() < m_graph.nodes_size())
                return child.node_id();
        }
        return std::nullopt;
    }

    int addNode()
    {
        m_graph.add_nodes()->mutable_has_checkpoint_values()->set_value(true);
        return m_graph.nodes_size() - 1;
    }

    void link(int parent, const std::string& name, int child)
    {
        auto& edge = *m_graph.mutable_nodes(parent)->add_children();
        edge.set_local_name(name);
        edge.set_node_id(child);
    }

    std::optional<int> detach(const ObjectPath& path)
    {
        if (path.empty()) { // The root is always node 0, so its content moves out instead.
            const int content = addNode();
            m_graph.mutable_nodes()->SwapElements(0, content);
            return content;
        }
        std::optional<int> parent = 0;
        for (std::size_t i = 0; parent && i + 1 < path.size(); ++i)
            parent = childOf(*parent, path[i]);
        if (!parent)
            return std::nullopt;
        const std::optional<int> node = childOf(*parent, path.back());
        eraseFrom(*m_graph.mutable_nodes(*parent)->mutable_children(),
                  [&](const auto& child) { return child.local_name() == path.back(); });
        return node;
    }

    void attach(int node, const ObjectPath& path)
    {
        int place = 0;
        for (std::size_t i = 0; i < path.size(); ++i) {
            const std::optional<int> existing = childOf(place, path[i]);
            if (!existing && i + 1 == path.size())
                return link(place, path[i], node);
            const int next = existing ? *existing : addNode();
            if (!existing)
                link(place, path[i], next);
            place = next;
        }
        merge(node, place);
    }

    void merge(int node, int into)
    {
        if (node == into)
            return;
        Graph::TrackableObject content;
        content.Swap(m_graph.mutable_nodes(node));
        m_graph.mutable_nodes(into)->mutable_attributes()->MergeFrom(content.attributes());
        m_graph.mutable_nodes(into)->mutable_slot_variables()->MergeFrom(content.slot_variables());
        for (const auto& child : content.children()) {
            const std::optional<int> existing = childOf(into, child.local_name());
            if (!existing)
                link(into, child.local_name(), child.node_id());
            else if (child.node_id() >= 0 && child.node_id() < m_graph.nodes_size())
                merge(child.node_id(), *existing);
        }
    }

    Graph& m_graph;
};

/// TensorFlow restores by following edges, and looks at a key only once it has arrived.
void followRenames(Graph& graph, const std::vector<TensorInfo>& tensors)
{
    std::vector<Move> variables;
    for (const TensorInfo& tensor : tensors) {
        const std::optional<ObjectPath> from =
            objectPathOf(tensor.originalName.empty() ? tensor.name : tensor.originalName);
        const std::optional<ObjectPath> to = objectPathOf(tensor.name);
        if (from && to)
            variables.push_back({*from, *to});
    }
    if (variables.empty() || graph.nodes().empty())
        return;
    std::ranges::sort(variables, {}, &Move::from);
    std::vector<Move> objects;
    findMovedObjects(variables, 0, objects);
    GraphEditor(graph).apply(objects);
}

} // namespace

std::string trimObjectGraph(std::string_view serialized, const std::vector<TensorInfo>& tensors)
{
    tensorflow::TrackableObjectGraph graph;
    if (!parseMessage(serialized, graph))
        return std::string(serialized);
    std::map<std::string_view, std::string_view> newNames;
    for (const TensorInfo& tensor : tensors)
        newNames[tensor.originalName.empty() ? tensor.name : tensor.originalName] = tensor.name;

    std::set<int> emptied;
    for (int id = 0; id < graph.nodes_size(); ++id) {
        auto& attributes = *graph.mutable_nodes(id)->mutable_attributes();
        const bool hadValues = !attributes.empty();
        // A table or an iterator is stored under keys that only start with its attribute's.
        eraseFrom(attributes, [&](const auto& attribute) {
            const auto found = newNames.lower_bound(attribute.checkpoint_key());
            return found == newNames.end() || !found->first.starts_with(attribute.checkpoint_key());
        });
        for (auto& attribute : attributes) {
            const auto [oldName, newName] = *newNames.lower_bound(attribute.checkpoint_key());
            const std::size_t suffix = oldName.size() - attribute.checkpoint_key().size();
            attribute.set_checkpoint_key(
                std::string(newName.substr(0, newName.size() - std::min(suffix, newName.size()))));
        }
        if (hadValues && attributes.empty() && graph.nodes(id).children().empty())
            emptied.insert(id);
    }
    for (auto& node : *graph.mutable_nodes()) {
        eraseFrom(*node.mutable_children(), [&](const auto& child) { return emptied.contains(child.node_id()); });
        eraseFrom(*node.mutable_slot_variables(), [&](const auto& slot) {
            return emptied.contains(slot.slot_variable_node_id()) || emptied.contains(slot.original_variable_node_id());
        });
    }
    followRenames(graph, tensors);
    return graph.SerializeAsString();
}

} // namespace tensorscope
