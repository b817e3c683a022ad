#include "model/analysis/tensors/tensor_search.h"

#include <cmath>

namespace tensorscope {
namespace {

std::optional<std::size_t> findInValues(Values values, Sought sought)
{
    return withWorkingType(values.dtype, [&]<typename T>(T) {
        const auto wanted = static_cast<T>(sought.value);
        const auto matches = [&](T item) {
            if (std::isfinite(item))
                return sought.kind == Sought::Kind::Value && item == wanted;
            return sought.kind == Sought::Kind::NonFinite ||
                   sought.kind == (std::isnan(item) ? Sought::Kind::Nan : Sought::Kind::Infinity);
        };
        std::optional<std::size_t> found;
        std::size_t passed = 0;
        forEachBlock<T>(values, [&](auto block) {
            if (const auto item = found ? block.end() : std::ranges::find_if(block, matches); item != block.end())
                found = passed + (item - block.begin());
            passed += block.size();
        });
        return found;
    });
}

} // namespace

std::optional<std::uint64_t> findItem(const TensorSet& tensors, TensorId id, Sought sought, std::uint64_t start,
                                      Progress& progress)
{
    const TensorInfo& tensor = tensors.tensor(id);
    const Chunking chunking(tensor.shape, tensors.chunkBytes(id) / widthOf(tensor.dtype));
    const std::shared_ptr<const void> hold = tensors.beginPass(id);
    progress.begin(chunking.count());
    for (std::uint64_t chunk = 0; chunk < chunking.count(); ++chunk) {
        progress.advance(1);
        const std::uint64_t first = chunking.firstItem(chunk);
        if (chunk + 1 < chunking.count() && chunking.firstItem(chunk + 1) <= start)
            continue;
        const Array array = tensors.read(id, chunking.box(chunk), progress);
        const std::size_t skipped = std::min<std::uint64_t>(start - std::min(start, first), array.values.size);
        if (const std::optional<std::size_t> found =
                findInValues(array.values.slice(skipped, array.values.size - skipped), sought))
            return first + skipped + *found;
    }
    return start == 0 ? std::nullopt : findItem(tensors, id, sought, 0, progress);
}

} // namespace tensorscope
