#include "model/analysis/tensors/tensor_statistics.h"

#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace tensorscope {

TensorStatistics summariseTensor(const TensorSet& tensors, TensorId id, SummaryOptions options, Progress& progress)
{
    const DType dtype = tensors.tensor(id).dtype;
    if (dtype != DType::String)
        options.commonest = 0;
    TensorPass pass(tensors, id, progress);
    SummaryBuilder all(dtype, options);
    if (pass.chunkCount() == 1) {
        all.add(pass.read(0).values);
    } else {
        tbb::enumerable_thread_specific<SummaryBuilder> parts([&] { return SummaryBuilder(dtype, options); });
        tbb::parallel_for(std::uint64_t{0}, pass.chunkCount(), [&](std::uint64_t chunk) {
            const Array array = pass.read(chunk);
            parts.local().add(array.values);
        });
        for (const SummaryBuilder& part : parts)
            all.merge(part);
    }
    if (std::optional<Problem> problem = pass.finish())
        return {{dtype}, std::move(problem)};
    return {all.summary()};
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
    return {{"name", nameText(tensor.name)},
            {"dtype", dtypeName(tensor.dtype)},
            {"shape", std::vector(tensor.shape.begin(), tensor.shape.end())}};
}

} // namespace tensorscope
