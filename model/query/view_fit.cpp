#include "model/query/view_fit.h"

#include "model/data/text.h"
#include "model/query/record_selection.h"
#include "model/query/tensor_selection.h"

namespace tensorscope {
namespace {

constexpr ViewParts fittedParts = selectingParts.without(openingParts);

std::optional<std::string> misfitOf(const DataSet& data, const View& view, Progress& progress)
try {
    requireFit(data, view, progress);
    return std::nullopt;
} catch (const Error& error) {
    return error.what();
}

/// Sets a field to `value` if the view then still fits.
void tryValue(const DataSet& data, const ViewField& field, const Json& value, FittedView& fitted, Progress& progress)
{
    View trial = fitted.view;
    field.setJson(trial, value);
    const std::optional<std::string> misfit = misfitOf(data, trial, progress);
    if (!misfit) {
        fitted.view = std::move(trial);
        return;
    }
    View last;
    field.setJson(last, value.is_array() ? Json::array({value.back()}) : value);
    const std::string argument = field.form == ViewField::Form::Flag ? "" : " " + field.arguments(last).front();
    fitted.dropped.push_back(fmt::format("{}{} ({})", field.key, printable(argument, 300), *misfit));
}

} // namespace

void requireSuitedOptions(const DataSet& data, const View& view)
{
    const bool hasTensors = std::holds_alternative<TensorSetPtr>(data);
    const ViewField::Suits other = hasTensors ? ViewField::Suits::Records : ViewField::Suits::Tensors;
    for (const ViewField& field : viewFields()) {
        if (field.isOption() && field.suits == other && field.isSetIn(view))
            throw Error(about(view.paths.empty() ? "" : view.paths.front()), "holds {}, and {} is for {}.",
                        hasTensors ? "tensors" : "records", field.option(), hasTensors ? "records" : "checkpoints");
    }
}

void requireFit(const DataSet& data, const View& view, Progress& progress)
{
    requireSuitedOptions(data, view);
    const auto* tensors = std::get_if<TensorSetPtr>(&data);
    View unlimited = view;
    unlimited.limit.reset();
    unlimited.sample.reset();
    if (!tensors) {
        selectRecords(std::get<IndexedRecordsPtr>(data), unlimited, progress);
        return;
    }
    const StatisticsLookup unknown = [](TensorId) { return nullptr; };
    shapeTensors(*tensors, chooseTensors(**tensors, unlimited, progress, unknown), unlimited);
}

FittedView fitView(const DataSet& data, const View& view, Progress& progress)
{
    if (!misfitOf(data, view, progress))
        return {view};
    FittedView fitted{view};
    copyParts({}, fittedParts, fitted.view);
    if (const auto* records =
            std::get_if<IndexedRecordsPtr>(&data)) // If no record can be read, the view is not at fault.
        (*records)->scan({.range = {0, 1}}, [](const Batch&) { return InOrder(); }, progress);
    for (const ViewField& field : viewFields()) {
        if (!fittedParts.has(field.part) || !field.isSetIn(view))
            continue;
        if (field.form != ViewField::Form::Many) {
            tryValue(data, field, field.json(view), fitted, progress);
            continue;
        }
        for (const Json& item : field.json(view)) {
            Json items = field.json(fitted.view);
            items.push_back(item);
            tryValue(data, field, items, fitted, progress);
        }
    }
    fitted.view.dropMeaningless();
    return fitted;
}

bool needsFileOutOfReach(const View& view, const Progress& progress)
{
    Survey survey(progress);
    bool isAnyOutOfReach = false;
    View reading = partOf(view, readingParts.with({ViewPart::Type}));
    forEachPath(reading, [&](const Path& path) {
        const bool isGone = !survey.mayExist(path) && !survey.filesIn(folderOf(path)).empty();
        isAnyOutOfReach |= !isGone && !survey.tryToOpen(path);
    });
    return isAnyOutOfReach;
}

} // namespace tensorscope
