#include "model/query/view_commands.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/text.h"
#include "model/query/filter/filter.h"

namespace tensorscope {
namespace {

bool checksAnything(std::string_view command)
{
    return command == "check" || command == "view" || command == "report";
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
    return checksAnything(command) ? optionParts : selectingParts.with({ViewPart::Marks});
}

ViewParts partsUsedBy(std::string_view command, const View& view)
{
    const auto assignsFindings = [](const Assignment& each) { return usesFindings(each.expression, "expression"); };
    const bool usesRules = checksAnything(command) || usesFindings(view.where, "filter") ||
                           usesFindings(view.sort, "order") || std::ranges::any_of(view.assignments, assignsFindings);
    ViewParts parts = partsTakenBy(command);
    const std::string questions = fmt::format("{} {}", view.place.target, fmt::join(view.place.groupBy, " "));
    if (command != "view" && !partsUsingMarks(view).meets(parts) && questions.find("marked") == std::string::npos)
        parts = parts.without({ViewPart::Marks});
    return usesRules ? parts : parts.without({ViewPart::Rules});
}

CommandLine commandFor(std::string_view command, const View& view)
{
    return CommandLine(command).addView(view, partsUsedBy(command, view));
}

CommandLine comparingCommand(std::string_view name, const View& view)
{
    auto [a, b] = view.comparedSides();
    CommandLine command(name);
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
    return command;
}

std::string diffCommand(const View& view)
{
    return comparingCommand("diff", view).text();
}

std::string reportCommand(const View& view, const Path& output)
{
    CommandLine command = view.comparison.paths.empty() ? commandFor("report", view) : comparingCommand("report", view);
    if (view.comparison.paths.empty()) {
        command.add("--paths-a", view.paths.size() == 2 ? "2" : ""); // Or they would be compared.
        command.add("--target", view.place.target);
        for (const std::string& key : view.place.groupBy)
            command.add("--by", key);
        command.add("--means", view.place.groupBy.empty() ? "" : joinNames(view.place.groupFigures));
    }
    return command.addFlag("-o").addPath(output).text();
}

} // namespace tensorscope
