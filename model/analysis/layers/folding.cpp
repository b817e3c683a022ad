#include "model/analysis/layers/folding.h"

#include "model/data/text.h"
#include "model/io/path.h"
#include <absl/container/flat_hash_map.h>
#include <set>

namespace tensorscope {

std::vector<FoldedRow> foldedRows(std::span<const Family> families, std::span<const TensorId> order)
{
    absl::flat_hash_map<TensorId, std::size_t> familyOf;
    for (std::size_t family = 0; family < families.size(); ++family) {
        for (const Family::Member& member : families[family].members)
            familyOf.emplace(member.id, family);
    }
    std::vector<bool> isListed(families.size());
    std::vector<FoldedRow> rows;
    for (const TensorId id : order) {
        const auto found = familyOf.find(id);
        if (found == familyOf.end()) {
            rows.push_back({id});
        } else if (!isListed[found->second]) {
            rows.push_back({id, found->second});
            isListed[found->second] = true;
        }
    }
    return rows;
}

std::vector<TensorId> naturalOrder(const TensorSetInfo& tensors)
{
    std::vector<TensorId> order = tensors.allTensors();
    std::ranges::stable_sort(order, naturalLess,
                             [&tensors](TensorId id) -> std::string_view { return tensors.tensors[id].label(); });
    std::ranges::stable_sort(order, {}, [&tensors](TensorId id) { return tensors.tensors[id].role; });
    return order;
}

FamilyFacts FamilyFacts::of(const TensorSetInfo& tensors, std::span<const TensorId> ids)
{
    const TensorInfo& first = tensors.tensors[ids.front()];
    FamilyFacts facts;
    std::set<std::string> types = {first.typeText()};
    std::vector<std::string> sizes;
    std::ranges::transform(first.shape, std::back_inserter(sizes),
                           [](std::int64_t size) { return std::to_string(size); });
    for (const TensorId id : ids) {
        const TensorInfo& tensor = tensors.tensors[id];
        facts.values += tensor.items();
        facts.bytes += tensor.bytesInFile();
        if (tensor.dtype != first.dtype || tensor.storedType != first.storedType)
            types.insert(tensor.typeText());
        for (std::size_t axis = 0; axis < std::min(sizes.size(), tensor.shape.size()); ++axis) {
            if (tensor.shape[axis] != first.shape[axis])
                sizes[axis] = "*";
        }
    }
    facts.type = fmt::format("{}", fmt::join(types, ", "));
    facts.shape = fmt::format("{}[{}]", ids.size() > 1 ? grouped(ids.size()) + " × " : "", fmt::join(sizes, ", "));
    return facts;
}

} // namespace tensorscope
