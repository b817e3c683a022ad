#include "app/window/view_hand_over.h"
#include "model/analysis/layers/families.h"
#include "model/items/log_tree.h"
#include "model/query/name_search.h"

namespace tensorscope {

ViewChoice handOverToSave(const View& from)
{
    const auto change = [from](View& view) {
        copyParts(from, {ViewPart::Selection, ViewPart::Order, ViewPart::Place}, view);
        if (view.place.tab == "compare" && view.comparison.paths.empty())
            view.place.tab.clear();
    };
    return {.inherited = partOf(from, {ViewPart::Shaping, ViewPart::Reading, ViewPart::Waivers}), .change = change};
}

ViewChoice handOverToSplit(const View& from, const std::vector<std::pair<QString, std::string>>& columns)
{
    const auto change = [from, columns](View& view) {
        const auto share = [&](const std::vector<NameFile>& files, IdNames::Use use) {
            for (const NameFile& file : files) {
                const bool isThere =
                    std::ranges::any_of(columns, [&file](const auto& column) { return column.second == file.column; });
                if (isThere && std::ranges::count(view.namedColumns(), file.column) == 0)
                    view.setNames(file, use);
            }
        };
        share(from.labels, IdNames::Use::Labels);
        share(from.vocabularies, IdNames::Use::Vocabulary);
    };
    View inherited;
    copyParts(from, {ViewPart::Type, ViewPart::Reading, ViewPart::Rules}, inherited);
    return {.inherited = inherited, .change = change};
}

void goToPart(const NamedPart& part, View& view)
{
    if (!part.name.empty() && part.name != view.place.selected) {
        view.place.selected = part.name;
        view.place.measure.clear();
    }
    if (!part.tab.empty()) { // Of a log.
        if (part.name.empty() || !NameSearch(view.place.search).matches(part.name))
            view.place.search = part.scope;
        if (isTabOfTags(view.place.tab))
            view.place.tab = part.tab;
        return;
    }
    const bool isScope = part.name.empty() && !part.scope.empty();
    if (isScope) {
        view.scope = part.scope;
        if (!showsSelectedTensors(view.place.tab))
            view.place.tab = "tensors";
    } else if (!isInScope(part.scope, view.scope)) {
        view.scope.clear();
    }
}

bool showsSelectedTensors(std::string_view tab)
{
    return tab == "tensors" || tab == "layers" || tab == "compare" || tab == "problems";
}

} // namespace tensorscope
