#include "model/analysis/layers/ties.h"

#include "model/analysis/matrices/matrix_form.h"
#include "model/analysis/tensors/tensor_comparison.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// Part of its middle row, since the first may be padding. Empty if that says nothing.
std::string fingerprintOf(const TensorSet& tensors, TensorId id, const Progress& progress)
try {
    const Shape& shape = tensors.tensor(id).shape;
    const Array part = tensors.read(id, {{shape[0] / 2, 1}, {0, std::min<std::int64_t>(shape[1], 16)}}, progress);
    const std::string_view bytes = part.values.bytes();
    const std::size_t width = widthOf(part.dtype());
    const bool isConstant = bytes.substr(width) == bytes.substr(0, bytes.size() - width);
    return isConstant ? "" : std::string(bytes);
} catch (const Damage&) {
    return {};
}

void addCopies(const TensorSet& tensors, std::vector<TensorId> alike, std::map<TensorId, std::string>& ties,
               Progress& progress)
{
    std::ranges::stable_partition(alike, [&tensors](TensorId id) { return isEmbedding(tensors.tensor(id)); });
    std::map<std::string, TensorId> originals;
    for (const TensorId id : alike) {
        const auto [original, isNew] = originals.emplace(fingerprintOf(tensors, id, progress), id);
        if (isNew || original->first.empty())
            continue;
        std::vector<Problem> toldByChecks;
        const auto change = compareTensor(tensors, original->second, tensors, id, progress, toldByChecks);
        if (change && change->status == Change::Same)
            ties[id] = "same values as " + tensors.tensor(original->second).label();
    }
}

/// The largest embedding, if the configuration ties a head to it that is not stored.
std::optional<TensorId> embeddingThatIsHead(const TensorSetInfo& tensors)
{
    static const RE2 head(R"((^|\.)(lm_head|embed_out|decoder)\.weight$)", RE2::Latin1);
    if (!tensors.config.is_object() || tensors.config.value("tie_word_embeddings", Json()) != true)
        return std::nullopt;
    std::optional<TensorId> largest;
    for (const TensorId id : tensors.allTensors()) {
        const TensorInfo& tensor = tensors.tensors[id];
        if (RE2::PartialMatch(tensor.label(), head))
            return std::nullopt;
        if (isEmbedding(tensor) && (!largest || tensor.items() > tensors.tensors[*largest].items()))
            largest = id;
    }
    return largest;
}

} // namespace

std::map<TensorId, std::string> findTies(const TensorSet& tensors, std::span<const Family> families, Progress& progress)
{
    std::vector<bool> isInFamily(tensors.info().tensors.size());
    for (const Family& family : families) {
        for (const Family::Member& member : family.members)
            isInFamily[member.id] = true;
    }
    std::map<TensorId, std::string> ties;
    std::map<std::tuple<DType, std::int64_t, std::int64_t>, std::vector<TensorId>> byKind;
    for (const TensorId id : tensors.info().allTensors()) {
        const TensorInfo& tensor = tensors.tensor(id);
        if (!tensor.tiedTo.empty())
            ties[id] = "tied to " + tensor.tiedTo;
        else if (!isInFamily[id] && tensor.role == Role::Weight && tensor.shape.size() == 2 &&
                 matrixFormOf(tensors.info(), id) && !tensors.evidentProblem(id))
            byKind[{tensor.dtype, tensor.shape[0], tensor.shape[1]}].push_back(id);
    }
    for (const auto& [kind, alike] : byKind) {
        if (alike.size() > 1)
            addCopies(tensors, alike, ties, progress);
    }
    if (const std::optional<TensorId> embedding = embeddingThatIsHead(tensors.info()))
        ties.emplace(*embedding, "tied to the head, says config.json");
    return ties;
}

} // namespace tensorscope
