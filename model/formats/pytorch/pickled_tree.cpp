#include "model/formats/pytorch/pickled_tree.h"

#include "model/data/notation.h"
#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/numpy/npy_header.h"
#include "model/formats/pytorch/pickled_tensor.h"
#include <re2/re2.h>
#include <set>

namespace tensorscope {
namespace {

using PickledKind = Pickled::Kind;

/// Before protocol 3, bytes are stored as Latin-1 text that is to be encoded.
std::string bytesOfPickled(const Pickled& value)
{
    if (!value.isCallOf("_codecs.encode") || value.items.empty() || !isUtf8(value.items.front()->text))
        return std::string(value.text);
    const std::u32string text = toUtf32(value.items.front()->text);
    return {text.begin(), text.end()};
}

/// Metrics are often NumPy's scalars. Nothing for one that is not a number.
std::optional<Json> numpyScalar(const Pickled& call)
{
    if (call.items.size() != 2 || call.item(0).items.empty() || call.item(1).text.size() > 64)
        return std::nullopt;
    const std::string_view type = call.item(0).item(0).text;
    const DType dtype = type.size() == 2 ? NpyHeader{.descriptor = "<" + std::string(type)}.dtype() : DType::Untyped;
    if (!call.item(1).items.empty() && call.item(1).item(0).text.size() > 64)
        return std::nullopt;
    Buffer item;
    item.append(bytesOfPickled(call.item(1)));
    if (!isNumeric(dtype) || item.size() != widthOf(dtype))
        return std::nullopt;
    return notation::numberJson(numberAt({dtype, item.data(), 1}, 0), dtype);
}

/// Nothing for a value that has parts.
std::optional<Json> plainJson(const Pickled& value)
{
    constexpr std::size_t longestText = 10'000;
    switch (value.kind) {
    case PickledKind::None: return Json();
    case PickledKind::Bool: return Json(value.integer != 0);
    case PickledKind::Integer: return Json(value.integer);
    case PickledKind::Float: return notation::numberJson(value.real, DType::Float64);
    case PickledKind::Text:
    case PickledKind::Global:
        return Json(value.text.size() <= longestText ? nameText(value.text) : printable(value.text, longestText));
    case PickledKind::Bytes: return Json(counted(value.text.size(), "byte"));
    case PickledKind::Persistent: return Json("a storage");
    default: break;
    }
    if (value.text.starts_with("numpy.") && value.text.ends_with(".scalar"))
        return numpyScalar(value).value_or("a NumPy scalar");
    if (value.text.starts_with("numpy.") &&
        (value.text.ends_with("._reconstruct") || value.text.ends_with("._frombuffer")))
        return Json("a NumPy array");
    return value.isCallOf("_codecs.encode") ? std::optional(Json("bytes")) : std::nullopt;
}

/// As Python's str() gives it, or else its position.
std::string keyText(const Pickled& key, std::size_t position)
{
    if (key.kind == PickledKind::Text)
        return std::string(key.text);
    if (key.kind == PickledKind::None)
        return "None";
    if (key.kind == PickledKind::Bool)
        return key.integer != 0 ? "True" : "False";
    const bool isNumber = key.kind == PickledKind::Integer || key.kind == PickledKind::Float;
    return isNumber ? plainJson(key).value_or(Json()).dump() : std::to_string(position);
}

/// Python 2 gave an OrderedDict its entries as an argument.
std::vector<Pickled::Entry> entriesOf(const Pickled& value)
{
    std::vector<Pickled::Entry> entries = value.entries;
    if (!value.isCallOf("collections.OrderedDict") || value.items.empty())
        return entries;
    for (const Pickled* pair : value.items.front()->items)
        entries.emplace_back(&pair->item(0), &pair->item(1));
    return entries;
}

const Pickled* attributeOf(const Pickled& object, std::string_view name)
{
    return object.state ? object.state->find(name) : nullptr;
}

class PickleWalk {
public:
    PickleWalk(const Pickle& pickle, const std::function<void(TensorInfo, const Pickled&)>& visit,
               const Progress& progress)
        : m_visit(visit), m_progress(progress), m_stepsLeft(8 * pickle.values().size() + 100'000)
    {
    }

    /// Nothing if there are only tensors in it.
    std::optional<Json> walk(const Pickled& value, const std::string& path, char separator = '/')
    {
        spend(1 + path.size() / 256 + value.entries.size() + value.items.size() / 8);
        if (isPickledTensor(value)) {
            visitTensor(value, path);
            return std::nullopt;
        }
        if (std::optional<Json> plain = plainJson(value))
            return shown(std::move(*plain));
        if (std::ranges::count(m_ancestors, &value) > 0)
            return shown("what it is a part of");
        constexpr std::size_t deepest = 100;
        if (m_ancestors.size() == deepest)
            throw PastLimit("its pickle is nested more than the limit of {} deep", deepest);

        const bool wasInOptimizer = m_isInOptimizer;
        const Pickled& fields = value.state ? *value.state : value;
        m_isInOptimizer |= fields.entries.size() < 100 && fields.find("param_groups") && fields.find("state");
        m_ancestors.push_back(&value);
        std::optional<Json> json = walkParts(value, path.empty() ? path : path + separator);
        m_ancestors.pop_back();
        m_isInOptimizer = wasInOptimizer;
        return json;
    }

private:
    void spend(std::uint64_t steps)
    {
        m_progress.throwIfCancelled();
        if (steps > m_stepsLeft)
            throw PastLimit(
                "its pickle refers to the same values so often that they are past the limit of what is listed");
        m_stepsLeft -= steps;
    }

    void visitTensor(const Pickled& value, const std::string& path) const
    {
        Role role = m_isInOptimizer ? Role::OptimizerState : Role::Weight;
        static const RE2 ofTrainer("^(callbacks|loops|lr_schedulers)/|(num_batches_tracked|rng_state)$", RE2::Latin1);
        if (role == Role::Weight && RE2::PartialMatch(path, ofTrainer))
            role = Role::Bookkeeping;
        m_visit({.name = path.empty() ? "tensor" : path, .role = role}, value);
    }

    /// Details is for reading, so only so much goes there.
    std::optional<Json> shown(Json json)
    {
        constexpr std::uint64_t mostShownBytes = 8 * MiB;
        m_shownBytes += 64 + (json.is_string() ? json.get_ref<const std::string&>().size() : 0);
        return m_shownBytes <= mostShownBytes ? std::optional(std::move(json)) : std::nullopt;
    }

    static void addPart(Json& whole, const std::string& key, std::optional<Json> part)
    {
        constexpr std::size_t mostParts = 1000;
        if (!part || whole.size() > mostParts)
            return;
        const Json value = whole.size() < mostParts ? std::move(*part) : Json("… and more");
        if (whole.is_array())
            whole.push_back(value);
        else
            whole[printable(key, 1000)] = value;
    }

    std::optional<Json> walkParts(const Pickled& value, const std::string& prefix)
    {
        if (attributeOf(value, "_parameters") && attributeOf(value, "_modules")) {
            walkModule(value, prefix);
            return shown({{"class", printable(value.text, 1000)}});
        }
        const bool isMapping = value.kind == PickledKind::Dict || value.isCallOf("collections.OrderedDict") ||
                               value.isCallOf("collections.defaultdict");
        const bool isObject = value.kind == PickledKind::Call && !isMapping;
        Json json = value.kind == PickledKind::List ? Json::array() : Json::object();
        if (isObject)
            json["class"] = printable(value.text, 1000);
        // A deque is made of an empty list and a greatest length, and then filled.
        const bool hasLength = value.isCallOf("collections.deque") && value.items.size() >= 2 &&
                               value.item(0).kind == PickledKind::List && value.item(0).items.empty();
        const std::span items = std::span(value.items).subspan(hasLength ? 2 : 0);
        for (std::size_t i = 0; !isMapping && i < items.size(); ++i)
            addPart(json, std::to_string(i), walk(*items[i], prefix + std::to_string(i)));
        walkEntries(entriesOf(value), prefix, '/', json);
        // The state of a state dict is only the versions of its modules.
        if (isObject && value.state && value.state->kind == PickledKind::Dict)
            walkEntries(value.state->entries, prefix, value.text.starts_with("__torch__.") ? '.' : '/', json);
        else if (isObject && value.state)
            addPart(json, "state", walk(*value.state, prefix + "state"));
        const bool hasParts = !value.items.empty() || !value.entries.empty();
        return hasParts && json.empty() ? std::nullopt : shown(std::move(json));
    }

    void walkEntries(const std::vector<Pickled::Entry>& entries, const std::string& prefix, char separator, Json& json)
    {
        spend(entries.size());
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const std::string key = keyText(*entries[i].first, i);
            addPart(json, key, walk(*entries[i].second, prefix + key, separator));
        }
    }

    /// Under the names of its state_dict().
    void walkModule(const Pickled& module, const std::string& prefix)
    {
        std::set<std::string_view> unsaved;
        if (const Pickled* set = attributeOf(module, "_non_persistent_buffers_set")) {
            const Pickled& names = set->kind == PickledKind::Call && !set->items.empty() ? set->item(0) : *set;
            spend(names.items.size());
            for (const Pickled* name : names.items)
                unsaved.insert(name->text);
        }
        spend(module.state->entries.size());
        for (const std::string_view group : {"_parameters", "_buffers", "_modules"}) {
            const Pickled* members = attributeOf(module, group);
            if (!members)
                continue;
            for (const auto& [name, member] : entriesOf(*members)) {
                spend(1);
                if (group != "_buffers" || !unsaved.contains(name->text))
                    walk(*member, prefix + std::string(name->text), '.');
            }
        }
    }

    const std::function<void(TensorInfo, const Pickled&)>& m_visit;
    const Progress& m_progress;
    std::uint64_t m_stepsLeft;
    std::uint64_t m_shownBytes = 0;
    std::vector<const Pickled*> m_ancestors;
    bool m_isInOptimizer = false;
};

} // namespace

Json walkPickle(const Pickle& pickle, const std::function<void(TensorInfo, const Pickled&)>& visit,
                const Progress& progress)
{
    const std::optional<Json> json = PickleWalk(pickle, visit, progress).walk(pickle.root(), "");
    if (!json)
        return Json::object();
    return json->is_object() ? *json : Json{{"value", *json}};
}

} // namespace tensorscope
