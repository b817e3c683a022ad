#include "model/analysis/layers/families.h"

#include "model/analysis/tensors/purpose.h"
#include "model/io/path.h"
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <charconv>
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// A name, cut at one of its numbers.
struct CutName {
    TensorId id = 0;
    std::string_view before;
    std::string_view number;
    std::string_view after;
};

/// Not the 2 of "conv2d", nor the position that Keras gives a variable without a name, as in "head/1".
bool mayCountLayers(const CutName& name)
{
    const bool countsDimensions = (name.after.starts_with('d') || name.after.starts_with('D')) &&
                                  (name.after.size() == 1 || !absl::ascii_islower(name.after[1])) &&
                                  !name.before.empty() && absl::ascii_isalpha(name.before.back());
    const bool isPosition = name.after.empty() && name.before.ends_with('/');
    return name.number.size() <= 9 && !countsDimensions && !isPosition;
}

std::optional<CutName> cutAtNumber(TensorId id, std::string_view name, std::size_t from)
{
    while ((from = name.find_first_of(decimalDigits, from)) != std::string_view::npos) {
        const std::size_t end = std::min(name.find_first_not_of(decimalDigits, from), name.size());
        const CutName cut{id, name.substr(0, from), name.substr(from, end - from), name.substr(end)};
        if (mayCountLayers(cut))
            return cut;
        from = end;
    }
    return std::nullopt;
}

class FamilyFinder {
public:
    explicit FamilyFinder(const TensorSetInfo& tensors) : m_tensors(tensors), m_isTaken(tensors.tensors.size()) {}

    std::vector<Family> find(const Progress& progress)
    {
        std::vector<CutName> open;
        for (TensorId id = 0; id < m_tensors.tensors.size(); ++id) {
            if (const std::optional<CutName> cut = cutAtNumber(id, m_tensors.tensors[id].label(), 0))
                open.push_back(*cut);
        }
        while (!open.empty()) {
            progress.throwIfCancelled();
            open = takeFamiliesOf(open);
        }
        return std::move(m_families);
    }

private:
    /// Gives those that have found no relative, cut at their next number.
    std::vector<CutName> takeFamiliesOf(const std::vector<CutName>& names)
    {
        using Key = std::tuple<std::string_view, std::string_view, Role, std::size_t>;
        absl::flat_hash_map<Key, absl::InlinedVector<const CutName*, 1>> groups;
        for (const CutName& name : names) {
            const TensorInfo& tensor = m_tensors.tensors[name.id];
            if (!m_isTaken[name.id])
                groups[{name.before, name.after, tensor.role, tensor.shape.size()}].push_back(&name);
        }
        std::vector<CutName> rest;
        for (const auto& [key, group] : groups) {
            if (take(group))
                continue;
            const CutName& name = *group.front();
            const std::size_t end = name.before.size() + name.number.size();
            if (const std::optional<CutName> next = cutAtNumber(name.id, m_tensors.tensors[name.id].label(), end))
                rest.push_back(*next);
        }
        return rest;
    }

    bool take(std::span<const CutName* const> group)
    {
        const CutName& any = *group.front();
        Family family{std::string(any.before), std::string(any.after), any.number.size()};
        for (const CutName* name : group) {
            Family::Member& member = family.members.emplace_back(Family::Member{name->id});
            std::from_chars(name->number.begin(), name->number.end(), member.layer);
            family.digits = std::min(family.digits, name->number.size());
        }
        std::ranges::stable_sort(family.members, {}, &Family::Member::layer);
        if (const std::optional<TensorId> first = unnumberedFirst(family))
            family.members.insert(family.members.begin(), {*first, 0});
        if (family.members.size() < 2)
            return false;
        for (const Family::Member& member : family.members)
            m_isTaken[member.id] = true;
        m_families.push_back(std::move(family));
        return true;
    }

    /// Keras calls its layers "dense", "dense_1", "dense_2".
    std::optional<TensorId> unnumberedFirst(const Family& family)
    {
        if (!family.before.ends_with('_') || family.members.front().layer != 1)
            return std::nullopt;
        if (m_byName.empty()) {
            for (TensorId id = 0; id < m_tensors.tensors.size(); ++id)
                m_byName.emplace(m_tensors.tensors[id].label(), id);
        }
        const auto found = m_byName.find(family.before.substr(0, family.before.size() - 1) + family.after);
        if (found == m_byName.end() || m_isTaken[found->second])
            return std::nullopt;
        const TensorInfo& first = m_tensors.tensors[found->second];
        const TensorInfo& second = m_tensors.tensors[family.members.front().id];
        if (first.role != second.role || first.shape.size() != second.shape.size())
            return std::nullopt;
        return found->second;
    }

    const TensorSetInfo& m_tensors;
    std::vector<bool> m_isTaken;
    absl::flat_hash_map<std::string_view, TensorId> m_byName;
    std::vector<Family> m_families;
};

/// "0..23", or "0..3,7,9..11", or with a stride "1..23..2": as a shell would expand them.
std::string layerNumbersText(const std::vector<std::uint64_t>& numbers, std::size_t digits)
{
    const auto text = [digits](std::uint64_t number) { return fmt::format("{:0{}}", number, digits); };
    const std::uint64_t stride = numbers.size() > 3 ? numbers[1] - numbers[0] : 1;
    const auto breaksStride = [stride](std::uint64_t a, std::uint64_t b) { return b - a != stride; };
    if (stride > 1 && std::ranges::adjacent_find(numbers, breaksStride) == numbers.end())
        return fmt::format("{}..{}..{}", text(numbers.front()), text(numbers.back()), stride);
    std::vector<std::string> runs;
    for (std::size_t first = 0; first < numbers.size();) {
        std::size_t last = first;
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
            ++last;
        runs.push_back(last == first ? text(numbers[first]) : text(numbers[first]) + ".." + text(numbers[last]));
        first = last + 1;
    }
    return fmt::format("{}", fmt::join(runs, ","));
}

/// All but the last part of a name. PyTorch's have dots, and some others have both.
std::string_view parentScope(std::string_view name)
{
    const std::size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? name.rfind('.') : slash);
}

/// Up to the end of the part that has the layer's number.
std::string_view scopeOfMember(std::string_view name, const Family& family)
{
    const bool isUnnumbered = !name.starts_with(family.before);
    return name.substr(0, name.find_first_of("./", family.before.size() - (isUnnumbered ? 1 : 0)));
}

} // namespace

std::string Family::pattern() const
{
    std::vector<std::uint64_t> numbers;
    for (const Member& member : members) {
        if (numbers.empty() || numbers.back() != member.layer)
            numbers.push_back(member.layer);
    }
    const std::string text = layerNumbersText(numbers, digits);
    return numbers.size() == 1 ? before + text + after : fmt::format("{}{{{}}}{}", before, text, after);
}

std::vector<TensorId> Family::ids() const
{
    std::vector<TensorId> all;
    std::ranges::transform(members, std::back_inserter(all), &Member::id);
    return all;
}

std::vector<Family> findFamilies(const TensorSetInfo& tensors, const Progress& progress)
{
    std::vector<Family> families = FamilyFinder(tensors).find(progress);
    std::ranges::sort(families, [&tensors](const Family& a, const Family& b) {
        const Role roleOfA = tensors.tensors[a.members.front().id].role;
        const Role roleOfB = tensors.tensors[b.members.front().id].role;
        if (roleOfA != roleOfB)
            return roleOfA < roleOfB;
        if (a.before != b.before)
            return naturalLess(a.before, b.before);
        return a.after == b.after ? a.members.front().id < b.members.front().id : naturalLess(a.after, b.after);
    });
    return families;
}

std::vector<Family> withExpertsPooled(std::vector<Family> families)
{
    static const RE2 expert(R"((?i)(experts?[._/])\d+)", RE2::Latin1);
    std::vector<Family> pooled;
    absl::flat_hash_map<std::pair<std::string, std::string>, std::size_t> places;
    for (Family& family : families) {
        if (RE2::Replace(&family.after, expert, R"(\1*)")) {
            const auto [place, isNew] = places.try_emplace({family.before, family.after}, pooled.size());
            if (!isNew) {
                std::ranges::copy(family.members, std::back_inserter(pooled[place->second].members));
                continue;
            }
        }
        pooled.push_back(std::move(family));
    }
    for (const auto& [name, place] : places)
        std::ranges::stable_sort(pooled[place].members, {}, &Family::Member::layer);
    return pooled;
}

std::vector<Family> familiesAmong(std::span<const Family> families, std::span<const TensorId> ids)
{
    const absl::flat_hash_set<TensorId> wanted(ids.begin(), ids.end());
    std::vector<Family> kept;
    for (Family family : families) {
        std::erase_if(family.members, [&wanted](Family::Member member) { return !wanted.contains(member.id); });
        if (family.members.size() > 1)
            kept.push_back(std::move(family));
    }
    return kept;
}

std::vector<std::string> briefNames(std::span<const Family> families)
{
    const auto isInFirstStack = [&families](const Family& family) {
        return family.before == families.front().before && family.after.size() > 1 &&
               (family.after.starts_with('.') || family.after.starts_with('/'));
    };
    const bool areOneStack = std::ranges::all_of(families, isInFirstStack);
    std::vector<std::string> names;
    for (const Family& family : families)
        names.push_back(areOneStack ? family.after.substr(1) : family.pattern());
    return names;
}

std::vector<Layer> findLayers(const TensorSetInfo& tensors, std::span<const Family> families)
{
    std::vector<std::string_view> scopes(tensors.tensors.size());
    absl::flat_hash_set<std::string_view> numbered;
    for (const Family& family : families) {
        for (const Family::Member& member : family.members) {
            scopes[member.id] = scopeOfMember(tensors.tensors[member.id].label(), family);
            numbered.insert(scopes[member.id]);
        }
    }
    absl::flat_hash_map<std::string_view, std::vector<TensorId>> weights;
    for (TensorId id = 0; id < scopes.size(); ++id) {
        const std::string_view name = tensors.tensors[id].label();
        if (!isLearned(tensors.tensors[id]))
            continue;
        std::string_view scope = scopes[id].empty() ? parentScope(name) : scopes[id];
        for (std::size_t end = 0; (end = name.find_first_of("./", end + 1)) != std::string_view::npos;) {
            if (numbered.contains(name.substr(0, end))) { // The outermost, and also for what only this layer has.
                scope = name.substr(0, end);
                break;
            }
        }
        weights[scope].push_back(id);
    }

    std::vector<Layer> layers;
    layers.reserve(weights.size());
    for (auto& [scope, ids] : weights)
        layers.push_back({std::string(scope), std::move(ids)});
    std::ranges::sort(layers, naturalLess, &Layer::scope);
    const auto keyOf = [&tensors](const Layer& layer) -> std::string_view {
        return tensors.tensors[layer.weights.front()].name;
    };
    const auto hasKnownPlace = [&](const Layer& layer) {
        return keyOf(layer).find("layer_with_weights-") != std::string_view::npos;
    };
    if (std::ranges::all_of(layers, hasKnownPlace)) { // The keys of a Keras checkpoint count its layers in order.
        std::ranges::stable_sort(layers, naturalLess, keyOf);
        return layers;
    }
    const auto isNumbered = [&numbered](const Layer& layer) { return numbered.contains(layer.scope); };
    const auto afterInputs = std::ranges::stable_partition(
        layers, [&](const Layer& layer) { return !isNumbered(layer) && isNamedAsInput(layer.scope); });
    std::ranges::stable_partition(afterInputs, isNumbered);
    return layers;
}

bool isInScope(std::string_view name, std::string_view scope)
{
    if (!name.starts_with(scope))
        return false;
    const auto isSeparator = [](char letter) { return letter == '.' || letter == '/'; };
    return scope.empty() || name.size() == scope.size() || isSeparator(scope.back()) || isSeparator(name[scope.size()]);
}

} // namespace tensorscope
