#include "model/analysis/reports/model_report.h"

#include "model/analysis/layers/totals.h"
#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

Json doubleJson(double value)
{
    return std::isfinite(value) ? Json(value) : notation::numberJson(value, DType::Float64);
}

Json familyJson(const TensorSetInfo& tensors, const Family& family)
{
    const Totals totals = Totals::of(tensors, family.ids());
    const Role role = tensors.tensors[family.members.front().id].role;
    Json json = {{"pattern", nameText(family.pattern())},
                 {"tensors", Json::array()},
                 {"layers", Json::array()},
                 {"role", roleName(role)},
                 {"values", totals.ofRole(role).values},
                 {"bytes", totals.bytes}};
    for (const Family::Member& member : family.members) {
        json["tensors"].push_back(nameText(tensors.tensors[member.id].name));
        json["layers"].push_back(member.layer);
    }
    return json;
}

} // namespace

Json layersJson(const TensorSetInfo& tensors, const std::vector<Family>& families,
                const std::map<TensorId, std::string>& ties, const ModelFigures* figures, LayerFigure figure)
{
    Json listed = Json::array();
    std::vector<bool> isInFamily(tensors.tensors.size());
    for (const Family& family : families) {
        Json json = familyJson(tensors, family);
        for (const TensorId id : family.ids()) {
            isInFamily[id] = true;
            if (!figures)
                continue;
            const std::optional<WeightFigures>& own = (*figures)[id];
            const std::optional<double> value = own ? own->value(figure) : std::nullopt;
            json["figures"].push_back(value ? doubleJson(*value) : Json());
        }
        listed.push_back(std::move(json));
    }
    Json json = {{"families", std::move(listed)}, {"others", Json::array()}, {"ties", Json::object()}};
    for (const TensorId id : tensors.allTensors()) {
        if (!isInFamily[id])
            json["others"].push_back(nameText(tensors.tensors[id].name));
    }
    for (const auto& [id, note] : ties)
        json["ties"][nameText(tensors.tensors[id].name)] = nameText(note);
    addTotalsJson(tensors, json);
    return json;
}

Json layerMapJson(const Run& run, const LayerMap& map)
{
    Json layers = Json::array();
    for (std::size_t layer = 0; layer < map.layers.size(); ++layer) {
        Json json = {{"scope", nameText(map.layers[layer])}};
        for (std::size_t save = 0; save < map.saves; ++save) {
            const LayerMap::Cell& cell = map.at({layer, save});
            json["tensors"].push_back(cell.tensor ? Json(nameText(run.saves[save].tensors->tensor(*cell.tensor).name))
                                                  : Json());
            json["figures"].push_back(cell.tensor ? doubleJson(cell.value) : Json());
        }
        layers.push_back(std::move(json));
    }
    Json json = {{"checkpoints", Json::array()},
                 {"layers", std::move(layers)},
                 {"first", Json()},
                 {"verdict", nameText(map.verdict)}};
    for (const Save& save : run.saves)
        json["checkpoints"].push_back(nameText(save.name));
    if (map.first)
        json["first"] = {{"scope", nameText(map.layers[map.first->layer])},
                         {"checkpoint", nameText(run.saves[map.first->save].name)}};
    return json;
}

Json matrixJson(const TensorInfo& tensor, const MatrixProfile& profile, const Int8Errors& errors,
                const std::vector<double>& singularValues)
{
    const auto linesJson = [](const LineFigures& lines) {
        return Json{{"norms", lines.norms}, {"largest", lines.largest}};
    };
    Json json = tensorJson(tensor);
    json["rows"] = linesJson(profile.lines.rows);
    json["columns"] = linesJson(profile.lines.columns);
    json["int8_error"] = {
        {"per_tensor", errors.perTensor}, {"per_row", errors.perLine.rows}, {"per_column", errors.perLine.columns}};
    if (!singularValues.empty())
        json["singular_values"] = singularValues;
    return json;
}

Json curvesJson(const Log& log)
{
    Json curves = Json::array();
    for (const SeriesPtr& series : log.series) {
        if (series->kind != Logged::Number)
            continue;
        Json steps = Json::array();
        Json times = Json::array();
        Json values = Json::array();
        for (const Moment& moment : series->moments) {
            steps.push_back(moment.step);
            times.push_back(doubleJson(moment.wallTime));
            values.push_back(doubleJson(moment.value));
        }
        Json curve = {{"run", nameText(series->run)},
                      {"tag", nameText(series->tag)},
                      {"steps", {}},
                      {"wall_times", {}},
                      {"values", {}}};
        curve["steps"] = std::move(steps);
        curve["wall_times"] = std::move(times);
        curve["values"] = std::move(values);
        curves.push_back(std::move(curve));
    }
    Json json = {{"curves", {}}, {"hparams", Json::object()}};
    json["curves"] = std::move(curves);
    for (const LoggedRun& run : log.runs) {
        if (!run.hyperparameters.empty())
            json["hparams"][nameText(run.name)] = run.hyperparameters;
    }
    return json;
}

} // namespace tensorscope
