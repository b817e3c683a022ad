#include "model/items/log_tree.h"

#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

/// Sorted so that each group is together. They share `depth` bytes.
TreeNode::List tagNodes(const std::vector<SeriesPtr>& tags, std::size_t depth)
{
    TreeNode::List nodes;
    for (auto first = tags.begin(); first != tags.end();) {
        const Series& series = **first;
        const std::size_t slash = series.tag.find('/', depth);
        const std::string stem = series.tag.substr(0, slash) + '/';
        const auto end = std::find_if(first + 1, tags.end(), [&](const SeriesPtr& other) {
            return slash == std::string::npos || !other->tag.starts_with(stem);
        });
        TreeNode& node = *nodes.emplace_back(TreeNode::make({}));
        if (end == first + 1) { // A group of one is not worth a level.
            node.name = shown(series.tag.substr(depth), 200);
            node.tip = shown(series.tag);
            node.icon = series.kind == Logged::Number ? "log" : "column";
            node.target = NamedPart{.name = series.column(), .tab = tabShowing(series.kind)};
        } else {
            node.name = shown(series.tag.substr(depth, slash - depth), 200);
            node.value = qs(grouped(end - first));
            node.target = NamedPart{.scope = stem, .tab = tabShowing(series.kind)};
            node.expand = [members = std::vector(first, end), slash] { return tagNodes(members, slash + 1); };
        }
        first = end;
    }
    return nodes;
}

} // namespace

bool isTabOfTags(std::string_view tab)
{
    return tab.empty() || tab == "curves" || tab == "histograms" || tab == "media" || tab == "hparams";
}

TreeNode::List tagTree(const Log& log)
{
    std::vector<SeriesPtr> tags;
    for (const SeriesPtr& series : log.series) {
        if (tags.empty() || tags.back()->tag != series->tag) // The tree should not keep the moments alive.
            tags.push_back(std::make_shared<Series>(Series{.tag = series->tag, .kind = series->kind}));
    }
    TreeNode::List nodes = tagNodes(tags, 0);
    std::ranges::stable_partition(
        nodes, [](const auto& node) { return std::any_cast<NamedPart>(node->target).tab == "curves"; });
    return nodes;
}

std::string tabShowing(Logged kind)
{
    if (kind == Logged::Number)
        return "curves";
    return kind == Logged::Histogram ? "histograms" : "media";
}

} // namespace tensorscope
