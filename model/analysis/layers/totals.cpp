#include "model/analysis/layers/totals.h"

#include "model/data/text.h"
#include "model/io/path.h"

namespace tensorscope {
namespace {

Json amountJson(Totals::Amount amount)
{
    return {{"parameters", amount.values}, {"bytes", amount.bytes}};
}

/// The scopes that are `depth` parts long.
std::map<std::string_view, Totals::Amount> weightsByScope(const TensorSetInfo& tensors, std::size_t depth,
                                                          std::size_t most)
{
    std::map<std::string_view, Totals::Amount> scopes;
    for (const TensorInfo& tensor : tensors.tensors) {
        if (tensor.role != Role::Weight || !tensor.tiedTo.empty())
            continue;
        const std::string_view name = tensor.label();
        const char separator = name.find('/') == std::string_view::npos ? '.' : '/';
        std::size_t end = name.find(separator);
        for (std::size_t level = 1; level < depth && name.find(separator, end + 1) != std::string_view::npos; ++level)
            end = name.find(separator, end + 1);
        Totals::Amount& amount = scopes[name.substr(0, end)];
        amount.values += tensor.items();
        amount.bytes += tensor.bytesInFile();
        if (scopes.size() > most)
            return {};
    }
    return scopes;
}

} // namespace

Totals Totals::of(const TensorSetInfo& tensors, std::span<const TensorId> ids)
{
    Totals totals;
    for (const TensorId id : ids)
        totals.add(tensors.tensors[id]);
    return totals;
}

void Totals::add(const TensorInfo& tensor)
{
    ++tensors;
    if (!tensor.tiedTo.empty())
        return;
    const auto addTo = [&tensor](Amount& amount) {
        amount.values += tensor.items();
        amount.bytes += tensor.bytesInFile();
    };
    bytes += tensor.bytesInFile();
    addTo(byRole[tensor.role]);
    if (tensor.role == Role::Weight)
        addTo(weightsByType[tensor.storedType.empty() ? dtypeName(tensor.dtype) : tensor.storedType]);
}

Totals::Amount Totals::ofRole(Role role) const
{
    const auto found = byRole.find(role);
    return found == byRole.end() ? Amount() : found->second;
}

std::string Totals::text() const
{
    const Amount weights = ofRole(Role::Weight);
    std::string text = fmt::format("{}, {} in {}", counted(tensors, "tensor"), counted(weights.values, "parameter"),
                                   humanSize(weights.bytes));
    std::vector<std::pair<std::string, Amount>> types(weightsByType.begin(), weightsByType.end());
    std::ranges::stable_sort(types, std::greater(), [](const auto& type) { return type.second.bytes; });
    std::vector<std::string> shares;
    shares.reserve(types.size());
    for (const auto& [type, amount] : types)
        shares.push_back(fmt::format("{} {} in {}", grouped(amount.values), type, humanSize(amount.bytes)));
    if (types.size() == 1)
        text += " of " + types.front().first;
    else if (types.size() > 1)
        text += fmt::format(": {}", fmt::join(shares, ", "));
    if (const Amount state = ofRole(Role::OptimizerState); state.values > 0)
        text += fmt::format("; {} of optimizer state", humanSize(state.bytes));
    return text;
}

void addTotalsJson(const TensorSetInfo& tensors, Json& json)
{
    json["dtypes"] = Json::object();
    for (const auto& [type, amount] : Totals::of(tensors, tensors.allTensors()).weightsByType)
        json["dtypes"][type] = amountJson(amount);

    constexpr std::size_t screenful = 24;
    std::map<std::string_view, Totals::Amount> scopes = weightsByScope(tensors, 1, 10 * screenful);
    for (std::size_t depth = 2; depth <= 3; ++depth) {
        if (auto finer = weightsByScope(tensors, depth, screenful); !finer.empty())
            scopes = std::move(finer);
    }
    std::vector<std::pair<std::string_view, Totals::Amount>> ordered(scopes.begin(), scopes.end());
    std::ranges::sort(ordered, naturalLess, [](const auto& scope) { return scope.first; });
    json["scopes"] = Json::object();
    for (const auto& [scope, amount] : ordered)
        json["scopes"][nameText(scope)] = amountJson(amount);
}

} // namespace tensorscope
