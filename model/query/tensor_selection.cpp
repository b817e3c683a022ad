#include "model/query/tensor_selection.h"

#include "model/data/tensor_pass.h"
#include "model/data/text.h"
#include "model/formats/checkpoint/bundle.h"
#include "model/query/slice.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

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

std::vector<TensorId> applyWhere(const TensorSet& tensors, const std::vector<TensorId>& ids, const std::string& where,
                                 Progress& progress)
{
    const Filter filter(where);
    requireTensorFilter(filter);
    std::vector<TensorStatistics> statistics(needsStatistics(filter) ? tensors.info().tensors.size() : 0);
    if (!statistics.empty())
        forEachTensor(tensors, ids, progress, [&](std::size_t i) {
            statistics[ids[i]] = summariseTensor(tensors, ids[i], {.hasDistribution = false}, progress);
        });
    std::vector<TensorId> hits = filterTensors(
        tensors.info(), ids, filter, [&](TensorId id) { return statistics.empty() ? nullptr : &statistics[id]; });
    // Nothing can be said of a damaged tensor. It stays, so that it is reported rather than passed over.
    std::ranges::copy_if(ids, std::back_inserter(hits),
                         [&](TensorId id) { return !statistics.empty() && statistics[id].problem; });
    std::ranges::sort(hits);
    hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
    return hits;
}

std::vector<TensorId> chosenTensors(const TensorSet& tensors, const TensorSelection& selection, bool mustMatch,
                                    Progress& progress)
{
    NameMatcher matcher(tensors.info());
    std::vector<bool> isChosen(tensors.info().tensors.size(), selection.patterns.empty());
    for (const std::string& pattern : selection.patterns) {
        for (const TensorId id : mustMatch ? matcher.requireMatches(pattern) : matcher.matches(pattern))
            isChosen[id] = true;
    }
    for (const std::string& pattern : selection.exclusions) {
        for (const TensorId id : matcher.matches(pattern))
            isChosen[id] = false;
    }
    std::vector<TensorId> ids = tensors.info().allTensors();
    std::erase_if(ids,
                  [&](TensorId id) { return !isChosen[id] || id < selection.rows.first || id >= selection.rows.end; });
    if (!selection.where.empty())
        ids = applyWhere(tensors, ids, selection.where, progress);
    ids.resize(std::min<std::uint64_t>(ids.size(), selection.limit.value_or(ids.size())));
    if (selection.weightsOnly)
        std::erase_if(ids, [&](TensorId id) { return !tensors.tensor(id).isOfModel(); });
    return ids;
}

/// A rule is for those of its matches that have as many axes as it lists.
void applyTranspose(const std::string& rule, NameMatcher& matcher, std::map<TensorId, Derivation*>& chosen)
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
        matched += found == chosen.end() ? 0 : 1;
        if (found == chosen.end() || found->second->axes.size() != order.size())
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

std::vector<Derivation> derivationsOf(const TensorSet& tensors, std::span<const TensorId> ids,
                                      const TensorSelection& selection)
{
    std::vector<Derivation> derivations;
    for (const TensorId id : ids) {
        const Derivation whole = Derivation::whole(tensors, id);
        derivations.push_back(selection.slice.empty() ? whole : sliced(whole, selection.slice));
        if (selection.readableNames)
            derivations.back().name = tensors.tensor(id).label();
    }
    std::map<TensorId, Derivation*> chosen;
    for (Derivation& derivation : derivations)
        chosen[derivation.source] = &derivation;
    NameMatcher matcher(tensors.info());
    for (const std::string& rule : selection.transposes)
        applyTranspose(rule, matcher, chosen);
    for (const std::string& rule : selection.renames)
        applyRename(rule, derivations);

    if (selection.renames.empty())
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

} // namespace

TensorSetPtr selectTensors(const TensorSetPtr& tensors, const TensorSelection& selection, Progress& progress)
{
    if (selection == TensorSelection())
        return tensors;
    return deriveTensors(tensors,
                         derivationsOf(*tensors, chosenTensors(*tensors, selection, true, progress), selection));
}

std::pair<TensorSetPtr, TensorSetPtr> selectForComparison(const TensorSetPtr& a, const TensorSetPtr& b,
                                                          const TensorSelection& selection, Progress& progress)
{
    TensorSelection ofA = selection;
    if (selection.weightsOnly)
        ofA.exclusions.emplace_back(objectGraphKey);
    for (const std::string& pattern : selection.patterns) {
        if (NameMatcher(b->info()).matches(pattern).empty())
            NameMatcher(a->info()).requireMatches(pattern);
    }
    const std::vector<TensorId> idsOfA = chosenTensors(*a, ofA, false, progress);
    const TensorSetPtr left = deriveTensors(a, derivationsOf(*a, idsOfA, ofA));

    // B's tensors may go by the names that A's have only after renaming.
    absl::flat_hash_set<std::string_view> wanted;
    absl::flat_hash_set<std::string_view> keysOfA; // For a copy in a format that has nothing but keys.
    for (const TensorInfo& tensor : left->info().tensors) {
        wanted.insert(tensor.label());
        keysOfA.insert(tensor.name);
        wanted.insert(tensor.placeInModel.empty() ? tensor.name : tensor.placeInModel);
    }
    const bool choosesByA = !selection.where.empty() || selection.limit || selection.rows != RecordRange();
    const std::vector<TensorId> own = choosesByA ? std::vector<TensorId>() : chosenTensors(*b, ofA, false, progress);
    std::vector<TensorId> idsOfB = b->info().allTensors();
    std::erase_if(idsOfB, [&](TensorId id) {
        const TensorInfo& tensor = b->tensor(id);
        const bool isWanted = wanted.contains(tensor.label()) || wanted.contains(tensor.placeInModel) ||
                              (tensor.readableName.empty() ? keysOfA : wanted).contains(tensor.name);
        return !isWanted && !std::ranges::binary_search(own, id);
    });
    return {left, deriveTensors(b, derivationsOf(*b, idsOfB, {.slice = selection.slice}))};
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
