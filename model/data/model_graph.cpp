#include "model/data/model_graph.h"

namespace tensorscope {

std::string ModelGraph::Port::shapeText() const
{
    return shape ? tensorscope::shapeText(*shape) : "unknown";
}

std::vector<std::pair<std::string, std::uint64_t>> ModelGraph::commonestOps() const
{
    std::vector<std::pair<std::string, std::uint64_t>> sorted(ops.begin(), ops.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& op) { return op.second; });
    return sorted;
}

} // namespace tensorscope
