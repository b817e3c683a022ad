#include "model/items/tensor_tree.h"

#include "model/io/path.h"
#include "model/loader/qt_text.h"

#include <tbb/parallel_sort.h>

namespace tensorscope {
namespace {

struct Leaf {
    std::string path; ///< With slashes made the least of characters, so that each branch sorts together.
    TensorId id;
    std::string name;
    Shape shape;
    Role role;
    std::uint64_t values;
    std::uint64_t bytes;
    bool isTied;
    char ownSeparator;
};

using Leaves = std::shared_ptr<const std::vector<Leaf>>;
constexpr char separator = '\1';
constexpr int longestShape = 11;

QString totalsText(std::span<const Leaf> leaves, QString& tip)
{
    std::map<Role, std::uint64_t> values;
    std::map<Role, std::uint64_t> bytes;
    for (const Leaf& leaf : leaves) {
        if (leaf.isTied && leaves.size() > 1)
            continue;
        values[leaf.role] += leaf.values;
        bytes[leaf.role] += leaf.bytes;
    }
    tip = qs(fmt::format("{}\nWeights: {}, {}\nOptimizer state: {}, {}", counted(leaves.size(), "tensor"),
                         counted(values[Role::Weight], "parameter"), humanSize(bytes[Role::Weight]),
                         counted(values[Role::OptimizerState], "value"), humanSize(bytes[Role::OptimizerState])));
    if (values[Role::Copy] > 0)
        tip += qs(fmt::format("\nCopies of weights: {}", humanSize(bytes[Role::Copy])));
    return roughCount(values[Role::Weight] > 0 ? values[Role::Weight]
                                               : values[Role::OptimizerState] + values[Role::Copy]);
}

/// The nodes of leaves `first` to `end`, which share `depth` bytes of their paths.
TreeNode::List branchNodes(const Leaves& all, std::size_t first, std::size_t end, std::size_t depth)
{
    TreeNode::List nodes;
    while (first < end) {
        const Leaf& leaf = (*all)[first];
        const std::string stem = leaf.path.substr(0, leaf.path.find(separator, depth));
        const bool isTensor = stem == leaf.path;
        std::size_t stop = first + 1;
        while (stop < end && (*all)[stop].path.starts_with(stem) && (*all)[stop].path[stem.size()] == separator)
            ++stop;
        const std::span members = std::span(*all).subspan(first, stop - first);
        TreeNode& node = *nodes.emplace_back(TreeNode::make({.name = shown(stem.substr(depth), 200)}));
        node.value = totalsText(members, node.tip);
        if (std::ranges::none_of(members, [](const Leaf& each) { return each.role == Role::Weight; }))
            node.tone = Tone::Muted;
        NamedPart part{.scope = stem};
        std::ranges::replace(part.scope, separator, leaf.ownSeparator);
        if (isTensor) {
            node.icon = "tensor";
            part.name = leaf.name;
            const QString shape = qs(fmt::format("{}", fmt::join(leaf.shape, "×")));
            if (shape.size() <= longestShape) // Or its column would leave no room for names.
                node.value = shape;
            node.tip = shown(leaf.name) + '\n' + shape + '\n' + node.tip;
        }
        node.target = std::move(part);
        if (const std::size_t below = first + (isTensor ? 1 : 0); below < stop)
            node.expand = [all, below, stop, deeper = stem.size() + 1] {
                return branchNodes(all, below, stop, deeper);
            };
        first = stop;
    }
    return nodes;
}

} // namespace

TensorTree tensorTree(const TensorSetInfo& tensors)
{
    std::vector<Leaf> leaves;
    leaves.reserve(tensors.tensors.size());
    for (const TensorInfo& tensor : tensors.tensors) {
        Leaf& leaf = leaves.emplace_back(Leaf{
            .path = tensor.label(),
            .id = leaves.size(),
            .name = tensor.name,
            .shape = tensor.shape,
            .role = tensor.role,
            .values = tensor.items(),
            .bytes = tensor.bytesInFile(),
            .isTied = !tensor.tiedTo.empty(),
            .ownSeparator = tensor.label().find('/') == std::string::npos ? '.' : '/'}); // PyTorch's names have dots.
        std::ranges::replace(leaf.path, leaf.ownSeparator, separator);
    }
    tbb::parallel_sort(leaves, [](const Leaf& a, const Leaf& b) { return naturalLess(a.path, b.path); });
    std::vector<TensorId> order;
    std::ranges::transform(leaves, std::back_inserter(order), &Leaf::id);
    std::ranges::stable_sort(order, {}, [&tensors](TensorId id) { return tensors.tensors[id].role; });
    return {branchNodes(std::make_shared<const std::vector<Leaf>>(std::move(leaves)), 0, order.size(), 0), order};
}

QString roughCount(std::uint64_t count)
{
    if (count < 100'000)
        return qs(grouped(count));
    const auto [unit, suffix] = count >= 1'000'000'000 ? std::pair(1e9, "B")
                                : count >= 1'000'000   ? std::pair(1e6, "M")
                                                       : std::pair(1e3, "k");
    return QStringLiteral("%1 %2").arg(static_cast<double>(count) / unit, 0, 'f', 1).arg(suffix);
}

} // namespace tensorscope
