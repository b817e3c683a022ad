#include "model/query/view_comparison.h"

#include "model/query/tensor_selection.h"
#include "model/query/view_fit.h"

namespace tensorscope {
namespace {

template <typename Set>
const Set& ofSameKind(const DataSet& b)
{
    if (!std::holds_alternative<Set>(b))
        throw Error("One of these holds records and the other tensors, so they cannot be compared.");
    return std::get<Set>(b);
}

bool agreeIn(ViewParts parts, const View& a, const View& b)
{
    return !changedParts(a, b).meets(parts);
}

} // namespace

ComparedRecords compareViews(const IndexedRecordsPtr& a, View ofA, const DataSet& b, View ofB, Progress& progress,
                             const SelectionOptions& optionsOfA)
{
    const auto& storedB = ofSameKind<IndexedRecordsPtr>(b);
    // A column that only one side has is a difference, not a mistake.
    std::vector<std::string> names;
    if (ofA.columns == ofB.columns) {
        names = ofA.columns;
        ofA.columns.clear();
        ofB.columns.clear();
    }
    ComparedRecords compared{selectRecords(a, ofA, progress, optionsOfA)};
    if (agreeIn(readingParts, ofA, ofB)) {
        const FittedView fitted = fitView(b, partOf(ofB, readingParts), progress);
        copyParts(fitted.view, readingParts, ofB);
        for (const std::string& dropped : fitted.dropped)
            compared.warnings.push_back("B is read without " + dropped);
    }
    compared.b = selectRecords(storedB, ofB, progress);
    compared.comparison = compareRecords(*compared.a, *compared.b,
                                         names.empty() ? ColumnChoice::all() : ColumnChoice::only(names), progress);
    for (const std::string& name : names) {
        if (std::ranges::count(compared.comparison.columns, name, &ColumnChange::name) == 0)
            requireColumns(*a, {name}, progress);
    }
    return compared;
}

ComparedTensors compareViews(const TensorSetPtr& a, const View& ofA, const DataSet& b, const View& ofB,
                             Progress& progress)
{
    const auto& storedB = ofSameKind<TensorSetPtr>(b);
    ComparedTensors compared;
    if (agreeIn(tensorChoosingParts, ofA, ofB))
        std::tie(compared.a, compared.b) = selectForComparison(a, storedB, ofA, progress);
    else
        compared = {selectTensors(a, ofA, progress), selectTensors(storedB, ofB, progress)};
    compared.comparison = compareTensors(*compared.a, *compared.b, progress);
    return compared;
}

JudgedTensors judge(ComparedTensors compared, const Comparison& options, Progress& progress)
{
    auto& [a, b, comparison] = compared;
    if (options.tolerance)
        comparison.tolerate(*options.tolerance);
    ChangeOverview overview = overviewOf(comparison, *a, *b, progress);
    const std::size_t total = comparison.tensors.size();
    if (!options.where.empty())
        comparison.tensors = filterChanges(comparison.tensors, *a, *b, Filter(options.where), progress);
    return {std::move(compared), std::move(overview), total};
}

} // namespace tensorscope
