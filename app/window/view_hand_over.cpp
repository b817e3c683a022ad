#include "app/window/view_hand_over.h"

namespace tensorscope {

ViewChoice handOverToSave(const View& from)
{
    const auto change = [from](View& view) {
        copyParts(from, {ViewPart::Selection, ViewPart::Order, ViewPart::Place}, view);
        if (view.place.tab == "compare" && view.comparison.paths.empty())
            view.place.tab.clear();
    };
    return {.inherited = partOf(from, {ViewPart::Shaping, ViewPart::Waivers}), .change = change};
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
    return {.inherited = partOf(from, {ViewPart::Type, ViewPart::Reading, ViewPart::Rules}), .change = change};
}

} // namespace tensorscope
