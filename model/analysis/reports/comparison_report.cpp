#include "model/analysis/reports/comparison_report.h"

#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

Json changeJson(const TensorChange& change, const TensorSet& b)
{
    const auto figure = [&](double Distance::* member) {
        return change.distance ? notation::numberJson((*change.distance).*member, DType::Float64) : Json();
    };
    Json json = {{"name", nameText(change.name)},
                 {"status", changeName(change.status)},
                 {"max_abs_diff", figure(&Distance::largest)},
                 {"relative_l2", figure(&Distance::relative)},
                 {"cosine", figure(&Distance::cosine)}};
    if (change.label != change.name)
        json["readable_name"] = nameText(change.label);
    if (change.twin) {
        json["paired_with"] = json["likely_rename"] = nameText(b.tensor(change.twin->source).name);
        for (const std::size_t axis : change.twin->axes)
            json["axes_of_b"].push_back(axis == Derivation::newAxis ? Json() : Json(axis));
    }
    if (!change.doubt.empty())
        json["doubt"] = change.doubt;
    if (change.likelyRename)
        json["likely_rename"] = nameText(b.tensor(*change.likelyRename).name);
    return json;
}

} // namespace

Json comparisonJson(const RecordComparison& comparison)
{
    Json columns = Json::array();
    for (const ColumnChange& change : comparison.columns)
        columns.push_back({{"name", nameText(change.name)},
                           {"status", changeName(change.status)},
                           {"distance", change.distance},
                           {"noise", change.noise},
                           {"drifted", change.hasDrifted()},
                           {"note", nameText(change.note())}});
    return {{"columns", std::move(columns)},
            {"shared_records", comparison.sharedRecords},
            {"records_a", comparison.recordsOfA},
            {"records_b", comparison.recordsOfB}};
}

Json comparisonJson(const TensorComparison& comparison, const ChangeOverview& overview, const TensorSet& b)
{
    Json tensors = Json::array();
    for (const TensorChange& change : comparison.tensors)
        tensors.push_back(changeJson(change, b));
    Json scopes = Json::array();
    for (const ScopeChange& scope : overview.scopes)
        scopes.push_back(
            {{"name", nameText(scope.scope)},
             {"weights", scope.weights},
             {"different", scope.different},
             {"relative_l2",
              scope.movement ? notation::numberJson(scope.movement->relative(), DType::Float64) : Json()}});
    return {{"tensors", std::move(tensors)}, {"scopes", std::move(scopes)}, {"verdict", nameText(overview.verdict)}};
}

} // namespace tensorscope
