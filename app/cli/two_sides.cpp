#include "app/cli/two_sides.h"

#include "model/analysis/checks/filter_text.h"
#include "model/query/tensor_filter.h"
#include "model/view/view_file.h"

namespace tensorscope::cli {
namespace {

struct Sides {
    View a;
    View b;
    Comparison options; ///< Those of a view that was saved with its comparison.
};

/// As their paths give them, before any option.
Sides sidesOf(const Arguments& arguments, const Progress& progress)
{
    const std::vector<Path>& paths = arguments.paths;
    if (paths.size() == 1 && isViewFile(paths.front())) {
        if (const View view = readView(paths.front(), progress); !view.comparison.paths.empty()) {
            const auto [a, b] = view.comparedSides();
            return {a, b, view.comparison};
        }
    }
    if (arguments.b.pathsOfA == 0 ? paths.size() != 2 : paths.size() <= arguments.b.pathsOfA)
        throw Error("diff takes two paths, A and B. Put a glob in quotes, so that it counts as one.");
    const auto firstOfB =
        paths.begin() + std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(arguments.b.pathsOfA));
    const View a = viewOfPaths({paths.begin(), firstOfB}, progress);
    View b = viewOfPaths({firstOfB, paths.end()}, progress);
    if (!isViewFile(*firstOfB)) // Values that are read in two ways would all differ.
        copyParts(a, readingParts.with({ViewPart::Type, ViewPart::Columns, ViewPart::Shaping}), b);
    return {a, b};
}

} // namespace

TwoSides compareSides(Invocation& invocation)
{
    auto [plainA, plainB, options] = sidesOf(invocation.arguments, invocation.progress);
    View a = invocation.withOptions(plainA);
    View b = invocation.withOptions(plainB);
    const OptionsOfB& own = invocation.arguments.b;
    b.pick = own.pick.value_or(b.pick);
    b.split = own.split.value_or(b.split);
    if (own.where)
        b.where = bothFilters(plainB.where, *own.where);
    if (changedParts(plainA, plainB).meets(selectingParts.without(openingParts))) { // These two change A only.
        const bool isViewOfItsOwn =
            invocation.arguments.paths.size() == 1 || isViewFile(invocation.arguments.paths.back());
        b.transposes = isViewOfItsOwn ? plainB.transposes : std::vector<std::string>();
        b.renames = isViewOfItsOwn ? plainB.renames : std::vector<std::string>();
    }

    const DataSet dataOfA = invocation.open(a);
    const DataSet dataOfB = invocation.open(b);
    std::vector<Path> inputs = inputsOf(dataOfA);
    std::ranges::copy(inputsOf(dataOfB), std::back_inserter(inputs));
    if (const auto* records = std::get_if<IndexedRecordsPtr>(&dataOfA)) {
        if (invocation.arguments.tolerance)
            throw Error("--tolerance is for checkpoints, and these are records.");
        return {a, b, compareViews(*records, a, dataOfB, b, invocation.progress), false, inputs};
    }
    if (invocation.arguments.tolerance)
        options.tolerance = invocation.arguments.tolerance;
    if (isAboutComparison(a.where)) { // It can only be applied afterwards.
        if (own.where)
            throw Error("--where-b cannot go with a filter on the figures of the comparison, which is for both sides.");
        options.where = bothFilters(options.where, a.where);
        a.where.clear();
        b.where.clear();
    }
    ComparedTensors compared = compareViews(std::get<TensorSetPtr>(dataOfA), a, dataOfB, b, invocation.progress);
    return {a, b, judge(std::move(compared), options, invocation.progress), !options.where.empty(), inputs};
}

} // namespace tensorscope::cli
