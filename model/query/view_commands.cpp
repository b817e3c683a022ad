#include "model/query/view_commands.h"

#include "model/analysis/checks/filter_text.h"
#include "model/query/filter/filter.h"

namespace tensorscope {
namespace {

bool checksAnything(std::string_view command)
{
    return command == "check" || command == "view";
}

bool usesFindings(const std::string& expression, std::string_view noun)
{
    return !expression.empty() && Filter(expression, noun).usesFindings();
}

} // namespace

ViewParts partsTakenBy(std::string_view command)
{
    if (command == "info")
        return openingParts;
    return checksAnything(command) ? optionParts : selectingParts;
}

ViewParts partsUsedBy(std::string_view command, const View& view)
{
    const bool usesRules =
        checksAnything(command) || usesFindings(view.where, "filter") || usesFindings(view.sort, "order");
    return usesRules ? partsTakenBy(command) : partsTakenBy(command).without({ViewPart::Rules});
}

CommandLine commandFor(std::string_view command, const View& view)
{
    return CommandLine(command).addView(view, partsUsedBy(command, view));
}

std::string diffCommand(const View& view)
{
    auto [a, b] = view.comparedSides();
    CommandLine command("diff");
    for (View* side : {&a, &b})
        side->where = bothFilters(side->where, view.comparison.where);
    // Each side is one path, unless it says how many are its own.
    const std::size_t pathsOfA = a.paths.size();
    std::ranges::copy(b.paths, std::back_inserter(a.paths));
    command.addView(a, partsUsedBy("diff", a));
    command.add("--paths-a", a.paths.size() == 2 ? "" : std::to_string(pathsOfA));
    if (b.pick != a.pick)
        command.addValue("--pick-b", b.pick);
    if (b.split != a.split)
        command.addValue("--split-b", b.split);
    if (b.where != a.where)
        command.addValue("--where-b", b.where);
    if (const std::optional<double> tolerance = view.comparison.tolerance)
        command.add("--tolerance", fmt::format("{}", *tolerance));
    return command.text();
}

} // namespace tensorscope
