#include "model/view/view.h"

#include "model/analysis/checks/filter_text.h"
#include "model/formats/recognise.h"

namespace tensorscope {

View View::of(const Source& source)
{
    return {.paths = source.paths, .pick = source.pick, .split = source.needsSplit ? source.split : ""};
}

bool View::isOf(const Source& source) const
{
    const View own = of(source);
    return paths == own.paths && pick == own.pick && split == own.split;
}

Path View::fullName() const
{
    Path name = paths.front();
    if (pick == pickWordFor(Source::Kind::Log))
        name /= "events";
    return split.empty() ? name : name / split;
}

Source View::findSource(const Progress& progress) const
{
    return chooseOne(recognise({paths.begin(), paths.end()}, progress), split, pick);
}

std::vector<std::string> View::namedColumns() const
{
    std::vector<std::string> names = dates;
    std::ranges::transform(labels, std::back_inserter(names), &NameFile::column);
    std::ranges::transform(vocabularies, std::back_inserter(names), &NameFile::column);
    return names;
}

void View::setNames(const NameFile& file, IdNames::Use use)
{
    for (std::vector<NameFile>* files : {&labels, &vocabularies})
        std::erase_if(*files, [&file](const NameFile& each) { return each.column == file.column; });
    (use == IdNames::Use::Labels ? labels : vocabularies).push_back(file);
}

void View::setDecoding(const std::string& column, const std::optional<Decoding>& decoding)
{
    std::erase_if(decodings, [&column](const Decoding& each) { return each.column == column; });
    if (decoding)
        decodings.push_back(*decoding);
}

void View::setFilter(const std::string& filter)
{
    if (where != filter)
        place.record.reset();
    where = filter;
    place.checkedFilter.reset();
}

void View::keepRows(RecordRange shown)
{
    if (hasRowsOfSteps) // Its range is one of whole records.
        where = bothFilters(where, fmt::format("row() >= {} and row() < {}", shown.first, shown.end));
    else
        rows = shown;
}

void View::setOrder(const std::string& expression, bool descends)
{
    sort = expression;
    isShuffled = false;
    isDescending = descends && !expression.empty();
    place.record.reset();
}

void View::add(const TensorChanges& changes)
{
    weightsOnly |= changes.weightsOnly;
    readableNames |= changes.readableNames;
    std::ranges::copy(changes.transposes, std::back_inserter(transposes));
    std::ranges::copy(changes.renames, std::back_inserter(renames));
}

std::pair<View, View> View::comparedSides() const
{
    View a = *this;
    a.comparison = {};
    if (!comparison.columns.empty())
        a.columns = comparison.columns;
    a.add(comparison.changes);

    View b = a;
    b.paths = comparison.paths;
    b.pick = comparison.pick;
    b.split = comparison.split;
    if (comparison.isOfRest)
        b.where = where.empty() ? "false" : "not (" + where + ")";
    else if (!comparison.isFiltered)
        b.where.clear();
    return {a, b};
}

void View::dropMeaningless()
{
    isDescending &= !sort.empty();
    isShuffled &= sort.empty();
    if (!sample && !isShuffled)
        seed = 0;
    if (as.type.empty())
        as.definitions.clear();
}

} // namespace tensorscope
