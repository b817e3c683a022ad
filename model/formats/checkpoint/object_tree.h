#pragma once

#include "model/formats/checkpoint/object_keys.h"
#include "proto/checkpoint.pb.h"

namespace tensorscope {

/// What an object graph says about its nodes: which belong to optimizers, and how the model reaches the others.
class ObjectTree {
public:
    using Graph = tensorflow::TrackableObjectGraph;

    /// `isScalar` says for each node whether it is a variable of one value. The graph must outlive this.
    ObjectTree(const Graph& graph, const std::vector<bool>& isScalar);

    bool isOptimizerState(int node) const { return m_isState[node]; }
    /// The shortest path that passes through no optimizer; empty if there is none.
    ObjectPath pathInModel(int node) const;
    /// The weight that a piece of state belongs to, where the optimizer keeps the two in lists side by side.
    std::optional<int> weightOf(int state) const;
    /// The items of a list that is a child of `node`.
    std::vector<int> listed(int node, std::string_view name) const;

private:
    struct Parent {
        int node = -1;
        const std::string* edge = nullptr;
    };

    bool isNode(int id) const { return id >= 0 && id < m_graph.nodes_size(); }
    bool isOptimizer(int node, const std::vector<bool>& isScalar) const;
    void markState(int optimizer, const std::vector<bool>& isScalar);
    void findPaths(const std::vector<bool>& areOptimizers);

    const Graph& m_graph;
    std::vector<bool> m_isState;
    std::vector<Parent> m_parents;
    std::vector<int> m_weights;
};

} // namespace tensorscope
