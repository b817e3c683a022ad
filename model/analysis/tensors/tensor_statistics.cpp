#include "model/analysis/tensors/tensor_statistics.h"

#include "model/analysis/summary/summary_builder.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include "model/data/in_turn.h"
#include <tbb/enumerable_thread_specific.h>

namespace tensorscope {

namespace {

/// Gives every chunk to `all`, through one more such gatherer for each core.
template <typename Gatherer, typename Create>
std::optional<Problem> gatherChunks(const TensorSet& tensors, TensorId id, Gatherer& all, Create create,
                                    Progress& progress)
{
    TensorPass pass(tensors, id, progress);
    if (pass.chunkCount() == 1) {
        all.add(pass.read(0).values);
        return pass.finish();
    }
    tbb::enumerable_thread_specific<Gatherer> parts(create);
    forEachInTurn(pass.chunkCount(), [&](std::uint64_t chunk) {
        const Array array = pass.read(chunk);
        parts.local().add(array.values);
    });
    for (const Gatherer& part : parts)
        all.merge(part);
    return pass.finish();
}

} // namespace

TensorStatistics summariseTensor(const TensorSet& tensors, TensorId id, const SummaryOptions& options,
                                 Progress& progress)
{
    const DType dtype = tensors.tensor(id).dtype;
    const auto createBuilder = [&] { return SummaryBuilder(dtype, options); };
    SummaryBuilder builder = createBuilder();
    if (std::optional<Problem> problem = gatherChunks(tensors, id, builder, createBuilder, progress))
        return {{dtype}, std::move(problem)};
    while (const std::optional<Refinement> empty = builder.nextRefinement()) {
        Refinement refinement = *empty;
        if (std::optional<Problem> problem = gatherChunks(tensors, id, refinement, [&] { return *empty; }, progress))
            return {{dtype}, std::move(problem)};
        builder.refine(refinement);
    }
    return {builder.summary()};
}

std::vector<TensorStatistics> summariseTensors(const TensorSet& tensors, const SummaryOptions& options,
                                               Progress& progress)
{
    std::vector<TensorStatistics> all(tensors.info().tensors.size());
    forEachTensor(tensors, tensors.info().allTensors(), progress,
                  [&](TensorId id) { all[id] = summariseTensor(tensors, id, options, progress); });
    return all;
}

Json tensorJson(const TensorInfo& tensor)
{
    Json json = {{"name", nameText(tensor.name)},
                 {"dtype", dtypeName(tensor.dtype)},
                 {"shape", std::vector(tensor.shape.begin(), tensor.shape.end())}};
    if (!tensor.storedType.empty())
        json.update({{"stored_type", tensor.storedType}, {"stored_bytes", tensor.storedBytes}});
    if (!tensor.unsupported.empty())
        json["unsupported"] = tensor.unsupported;
    return json;
}

} // namespace tensorscope
