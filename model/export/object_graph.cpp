#include "model/export/object_graph.h"

#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/checkpoint.pb.h"

namespace tensorscope {
namespace {

template <typename Field, typename Test>
void eraseFrom(Field& field, Test test)
{
    field.erase(std::remove_if(field.begin(), field.end(), test), field.end());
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
    return graph.SerializeAsString();
}

} // namespace tensorscope
