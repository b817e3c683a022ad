#include "model/query/tensor_selection.h"

#include "model/data/tensor_pass.h"
#include "model/data/text.h"
#include "model/formats/checkpoint/bundle.h"
#include "model/query/slice.h"
#include "model/view/view_fields.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "model/analysis/layers/families.h"
#include "model/analysis/tensors/twins.h"
#include <fnmatch.h>

namespace tensorscope {
namespace {

/// Finds tensors by key, readable name or stored name: exactly, else as a glob in which * also crosses slashes.
class NameMatcher {
public:
    explicit NameMatcher(const TensorSetInfo& info) : m_info(info) {}

    std::vector<TensorId> matches(const std::string& pattern)
    {
        if (m_exact.empty())
            indexNames();
        if (const auto found = m_exact.find(pattern); found != m_exact.end())
            return {found->second};
        const auto fits = [&pattern](const std::string& name) {
            return !name.empty() && (name == pattern || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0);
        };
        std::vector<TensorId> ids;
        for (TensorId id = 0; id < m_info.tensors.size(); ++id) {
            const TensorInfo& tensor = m_info.tensors[id];
            if (fits(tensor.name) || fits(tensor.readableName) || fits(tensor.storedName))
                ids.push_back(id);
        }
        return ids;
    }

    std::vector<TensorId> requireMatches(const std::string& pattern)
    {
        std::vector<TensorId> ids = matches(pattern);
        if (!ids.empty())
            return ids;
        std::vector<std::string> names;
        for (const TensorInfo& tensor : m_info.tensors)
            names.push_back(tensor.label());
        throw Error("No tensor matches \"{}\".{}", pattern, suggestNearest(pattern, names));
    }

private:
    void indexNames()
    {
        for (TensorId id = 0; id < m_info.tensors.size(); ++id) {
            m_exact[m_info.tensors[id].name] = id;
            m_exact.emplace(m_info.tensors[id].label(), id);
        }
    }

    const TensorSetInfo& m_info;
    absl::flat_hash_map<std::string_view, TensorId> m_exact;
};

std::pair<std::string, std::string> splitAtLastEquals(const std::string& rule, std::string_view form)
{
    const std::size_t equals = rule.rfind('=');
    if (equals == std::string::npos)
        throw Error("\"{}\" has no \"=\". Write {}.", rule, form);
    return {rule.substr(0, equals), rule.substr(equals + 1)};
}

std::vector<TensorId> namedTensors(const TensorSetInfo& tensors, const View& view)
{
    NameMatcher matcher(tensors);
    std::vector<bool> isChosen(tensors.tensors.size(), view.patterns.empty());
    for (const std::string& pattern : view.patterns) {
        for (const TensorId id : matcher.matches(pattern))
            isChosen[id] = true;
    }
    for (const std::string& pattern : view.exclusions) {
        for (const TensorId id : matcher.matches(pattern))
            isChosen[id] = false;
    }
    std::vector<TensorId> ids = tensors.allTensors();
    std::erase_if(ids, [&](TensorId id) {
        return !isChosen[id] || id < view.rows.first || id >= view.rows.end ||
               !isInScope(tensors.tensors[id].label(), view.scope);
    });
    return ids;
}

void requireScope(const std::string& scope, std::initializer_list<const TensorSet*> sets)
{
    const auto isWithin = [&scope](const TensorInfo& tensor) { return isInScope(tensor.label(), scope); };
    const auto hasScope = [&](const TensorSet* set) { return std::ranges::any_of(set->info().tensors, isWithin); };
    if (!scope.empty() && std::ranges::none_of(sets, hasScope))
        throw Error("No tensor's readable name starts with the scope \"{}\".", scope);
}

/// Applies a view's filter and order, and reads each tensor at most once for them.
class TensorChooser {
public:
    TensorChooser(const TensorSet& tensors, Progress& progress, StatisticsLookup known)
        : m_tensors(tensors), m_progress(progress), m_known(std::move(known))
    {
    }

    std::vector<TensorId> choose(const View& view)
    {
        std::vector<TensorId> ids = namedTensors(m_tensors.info(), view);
        if (!view.where.empty())
            ids = hitsAmong(ids, Filter(view.where));
        const auto isLeftOut = [&](TensorId id) { return view.weightsOnly && !m_tensors.tensor(id).isOfModel(); };
        if (!view.sort.empty()) {
            std::erase_if(ids, isLeftOut); // Or the greatest of the weights could not be asked for.
            const Filter key(view.sort, "order");
            ids = sortTensors(m_tensors.info(), ids, key, view.isDescending, lookupFor(ids, key), m_progress);
        }
        if (view.limit && view.limit < ids.size()) {
            // One that could not be ranked might have come first.
            const auto isNeedless = [&](TensorId id) { return view.sort.empty() || !isKnownAsDamaged(id); };
            ids.erase(std::remove_if(ids.begin() + static_cast<std::ptrdiff_t>(*view.limit), ids.end(), isNeedless),
                      ids.end());
        }
        std::erase_if(ids, isLeftOut);
        return ids;
    }

private:
    bool isKnownAsDamaged(TensorId id) const
    {
        const TensorStatistics* statistics = m_lookup ? m_lookup(id) : nullptr;
        return statistics && statistics->problem;
    }

    StatisticsLookup lookupFor(std::vector<TensorId> ids, const Filter& filter)
    {
        requireTensorFilter(filter);
        if (!needsStatistics(filter))
            return [](TensorId) { return nullptr; };
        m_lookup = m_known;
        if (m_known)
            return m_lookup;
        m_statistics.resize(m_tensors.info().tensors.size());
        std::erase_if(ids, [this](TensorId id) { return m_statistics[id] != nullptr; });
        forEachTensor(m_tensors, ids, m_progress, [&](std::size_t i) {
            m_statistics[ids[i]] = std::make_unique<TensorStatistics>(
                summariseTensor(m_tensors, ids[i], {.hasDistribution = false}, m_progress));
        });
        m_lookup = [this](TensorId id) { return m_statistics[id].get(); };
        return m_lookup;
    }

    std::vector<TensorId> hitsAmong(const std::vector<TensorId>& ids, const Filter& filter)
    {
        const std::vector<TensorId> hits =
            filterTensors(m_tensors.info(), ids, filter, lookupFor(ids, filter), m_progress);
        // Nothing can be said of a damaged tensor. It stays, so that it is reported rather than passed over.
        std::vector<TensorId> kept;
        std::ranges::copy_if(ids, std::back_inserter(kept),
                             [&](TensorId id) { return std::ranges::binary_search(hits, id) || isKnownAsDamaged(id); });
        return kept;
    }

    const TensorSet& m_tensors;
    Progress& m_progress;
    StatisticsLookup m_known;
    StatisticsLookup m_lookup; ///< Set once statistics have been needed.
    std::vector<std::unique_ptr<TensorStatistics>> m_statistics;
};

/// A rule is for those of its matches that have as many axes as it lists.
void applyTranspose(const std::string& rule, const TensorSet& tensors, NameMatcher& matcher,
                    std::map<TensorId, Derivation*>& chosen)
{
    const auto [pattern, list] = splitAtLastEquals(rule, "PATTERN=AXES, such as '*/kernel=1,0'");
    std::vector<std::size_t> order;
    for (const absl::string_view axis : absl::StrSplit(list, ',')) {
        if (!absl::SimpleAtoi(axis, &order.emplace_back()) || std::ranges::count(order, order.back()) > 1)
            throw Error("\"{}\" is not an order of axes, such as 1,0 or 3,2,0,1.", list);
    }
    if (std::ranges::max(order) >= order.size())
        throw Error("\"{}\" is not an order of axes: each from 0 to {} must be there once.", list, order.size() - 1);
    std::size_t matched = 0;
    std::size_t fitting = 0;
    for (const TensorId id : matcher.requireMatches(pattern)) {
        const auto found = chosen.find(id);
        if (found == chosen.end()) { // A rule may be meant for tensors that are not selected.
            fitting += tensors.tensor(id).shape.size() == order.size() ? 1 : 0;
            continue;
        }
        ++matched;
        if (found->second->axes.size() != order.size())
            continue;
        ++fitting;
        const std::vector<std::size_t> before = found->second->axes;
        std::ranges::transform(order, found->second->axes.begin(),
                               [&before](std::size_t axis) { return before[axis]; });
    }
    if (matched > 0 && fitting == 0)
        throw Error("No tensor that matches \"{}\" has the {} axes of the order {}.", pattern, order.size(), list);
}

void applyRename(const std::string& rule, std::vector<Derivation>& derivations)
{
    const auto [pattern, replacement] = splitAtLastEquals(rule, "REGEX=TEXT, such as 'kernel$=weight'");
    const RE2 regex(pattern, RE2::Quiet);
    if (std::string problem = regex.error(); !regex.ok() || !regex.CheckRewriteString(replacement, &problem))
        throw Error("The rename \"{}\" cannot be used: {}", rule, problem);
    for (Derivation& derivation : derivations)
        RE2::GlobalReplace(&derivation.name, regex, replacement);
}

std::vector<Derivation> derivationsOf(const TensorSet& tensors, std::span<const TensorId> ids, const View& view)
{
    std::vector<Derivation> derivations;
    for (const TensorId id : ids) {
        const Derivation whole = Derivation::whole(tensors, id);
        derivations.push_back(view.slice.empty() ? whole : sliced(whole, view.slice));
        if (view.readableNames)
            derivations.back().name = tensors.tensor(id).label();
    }
    std::map<TensorId, Derivation*> chosen;
    for (Derivation& derivation : derivations)
        chosen[derivation.source] = &derivation;
    NameMatcher matcher(tensors.info());
    for (const std::string& rule : view.transposes)
        applyTranspose(rule, tensors, matcher, chosen);
    for (const std::string& rule : view.renames)
        applyRename(rule, derivations);

    if (view.renames.empty())
        return derivations;

    absl::flat_hash_map<std::string_view, TensorId> names;
    for (const Derivation& derivation : derivations) {
        const std::string& own = tensors.tensor(derivation.source).name;
        if (derivation.name.empty())
            throw Error("Renaming leaves \"{}\" without a name.", own);
        if (const auto [other, isNew] = names.emplace(derivation.name, derivation.source); !isNew)
            throw Error("Renaming makes a clash: \"{}\" and \"{}\" would both be \"{}\".",
                        tensors.tensor(other->second).name, own, derivation.name);
    }
    return derivations;
}

/// Those of `ids`, which `chosen` has under their final names, that `other` has no name for.
std::vector<TensorId> withoutNamesakes(const TensorSetInfo& chosen, std::span<const TensorId> ids,
                                       const TensorSetInfo& other)
{
    absl::flat_hash_set<std::string_view> names;
    for (const TensorInfo& tensor : other.tensors)
        names.insert({std::string_view(tensor.name), std::string_view(tensor.label())});
    std::vector<TensorId> unnamed;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (!names.contains(chosen.tensors[i].name) && !names.contains(chosen.tensors[i].label()))
            unnamed.push_back(ids[i]);
    }
    return unnamed;
}

/// Adds to `idsOfA` the tensors that are named like the chosen ones of B.
void addNamesakes(const TensorSetInfo& b, std::span<const TensorId> idsOfB, const TensorSetInfo& a,
                  std::vector<TensorId>& idsOfA)
{
    absl::flat_hash_set<std::string_view> names;
    for (const TensorId id : idsOfB)
        names.insert(b.tensors[id].label());
    for (const TensorId id : idsOfA)
        names.erase(a.tensors[id].label());
    for (const TensorId id : a.allTensors()) {
        if (names.contains(a.tensors[id].label()))
            idsOfA.push_back(id);
    }
}

} // namespace

std::vector<TensorId> chooseTensors(const TensorSet& tensors, const View& view, Progress& progress,
                                    const StatisticsLookup& known)
{
    NameMatcher matcher(tensors.info());
    for (const std::string& pattern : view.patterns)
        matcher.requireMatches(pattern);
    requireScope(view.scope, {&tensors});
    return TensorChooser(tensors, progress, known).choose(view);
}

TensorSetPtr shapeTensors(const TensorSetPtr& tensors, std::span<const TensorId> ids, const View& view)
{
    return deriveTensors(tensors, derivationsOf(*tensors, ids, view));
}

TensorSetPtr selectTensors(const TensorSetPtr& tensors, const View& view, Progress& progress)
{
    if (partOf(view, tensorChoosingParts) == View())
        return tensors;
    return shapeTensors(tensors, chooseTensors(*tensors, view, progress), view);
}

View slicedFurther(const TensorSet& tensors, TensorId id, View view, const std::string& slice)
{
    const Derivation derivation = sliced(derivationsOf(tensors, {&id, 1}, view).front(), slice);
    view.slice = sliceText(derivation);
    view.transposes.clear();
    // The slice leaves the axes in their stored order, with any new ones last.
    std::vector<std::size_t> stored = derivation.axes;
    std::ranges::sort(stored);
    if (stored == derivation.axes)
        return view;
    std::vector<std::ptrdiff_t> order;
    for (auto axis = derivation.axes.begin(); axis != derivation.axes.end(); ++axis)
        order.push_back(std::ranges::find(stored, *axis) - stored.begin() +
                        std::count(derivation.axes.begin(), axis, *axis));
    view.transposes = {fmt::format("{}={}", tensors.tensor(id).name, fmt::join(order, ","))};
    return view;
}

std::vector<std::string> unmatchedPatterns(const TensorSetInfo& tensors, std::vector<std::string> patterns)
{
    NameMatcher matcher(tensors);
    std::erase_if(patterns, [&matcher](const std::string& pattern) { return !matcher.matches(pattern).empty(); });
    return patterns;
}

std::pair<TensorSetPtr, TensorSetPtr> selectForComparison(const TensorSetPtr& a, const TensorSetPtr& b,
                                                          const View& view, Progress& progress)
{
    requireScope(view.scope, {a.get(), b.get()});
    View ofA = view;
    if (view.weightsOnly)
        ofA.exclusions.emplace_back(objectGraphKey);
    for (const std::string& pattern : unmatchedPatterns(b->info(), view.patterns))
        NameMatcher(a->info()).requireMatches(pattern);
    std::vector<TensorId> idsOfA = TensorChooser(*a, progress, {}).choose(ofA);
    // Positions are A's, but a filter may hold on either side, as nan > 0 does after a run has blown up.
    const bool choosesByA = view.limit || view.rows != RecordRange();
    View ofB = ofA;
    ofB.sort.clear();
    const std::vector<TensorId> own =
        choosesByA ? std::vector<TensorId>() : TensorChooser(*b, progress, {}).choose(ofB);
    if (!view.where.empty())
        addNamesakes(b->info(), own, a->info(), idsOfA);
    const TensorSetPtr left = shapeTensors(a, idsOfA, ofA);

    // B's tensors may go by the names that A's have only after renaming.
    absl::flat_hash_set<std::string_view> wanted;
    absl::flat_hash_set<std::string_view> keysOfA; // For a copy in a format that has nothing but keys.
    for (const TensorInfo& tensor : left->info().tensors) {
        wanted.insert(tensor.label());
        keysOfA.insert(tensor.name);
        wanted.insert(tensor.placeInModel.empty() ? tensor.name : tensor.placeInModel);
    }
    // A selection of A says nothing of what another format calls the same weights.
    std::set<TensorId> twins;
    if (a->info().format != b->info().format && idsOfA.size() < a->info().tensors.size()) {
        for (const Twin& twin :
             findTwins(*a, withoutNamesakes(left->info(), idsOfA, b->info()), *b, b->info().allTensors(), progress))
            twins.insert(twin.ofB.source);
    }
    std::vector<TensorId> idsOfB = b->info().allTensors();
    std::erase_if(idsOfB, [&](TensorId id) {
        const TensorInfo& tensor = b->tensor(id);
        const bool isWanted = wanted.contains(tensor.label()) || wanted.contains(tensor.placeInModel) ||
                              (tensor.readableName.empty() ? keysOfA : wanted).contains(tensor.name);
        return !isWanted && !twins.contains(id) && !std::ranges::binary_search(own, id);
    });
    return {left, shapeTensors(b, idsOfB, {.slice = view.slice})};
}

std::vector<std::string> pytorchTransposes(const TensorSetInfo& tensors)
{
    // TensorFlow keeps a kernel's positions first, then its inputs and outputs. PyTorch starts with the outputs.
    constexpr std::array orders = {"1,0", "2,1,0", "3,2,0,1", "4,3,0,1,2"};
    std::set<std::string> rules;
    for (const TensorInfo& tensor : tensors.tensors) {
        const std::size_t rank = tensor.shape.size();
        if (tensor.role == Role::Weight && tensor.label().ends_with("kernel") && rank >= 2 && rank < 2 + orders.size())
            rules.insert(fmt::format("*kernel={}", orders.at(rank - 2)));
    }
    return {rules.begin(), rules.end()};
}

} // namespace tensorscope
