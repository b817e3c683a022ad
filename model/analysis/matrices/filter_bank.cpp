#include "model/analysis/matrices/filter_bank.h"

#include "model/data/numbers.h"

namespace tensorscope {

bool hasFilters(const TensorSetInfo& tensors, TensorId id)
{
    if (!kernelAxesOf(tensors, id))
        return false;
    const Shape& shape = tensors.tensors[id].shape;
    const KernelAxes axes = filterAxesOf(tensors, id);
    const std::int64_t area = shape[axes.height] * shape[axes.width];
    return area > 1 && area <= 4096 && area * shape[axes.outputs] <= maxFilterValues;
}

KernelAxes filterAxesOf(const TensorSetInfo& tensors, TensorId id)
{
    KernelAxes axes = kernelAxesOf(tensors, id).value_or(KernelAxes());
    if (tensors.tensors[id].shape[axes.outputs] == 1)
        std::swap(axes.inputs, axes.outputs);
    return axes;
}

FilterBank readFilters(const TensorSet& tensors, TensorId id, std::optional<std::int64_t> input, Progress& progress)
{
    if (const std::optional<Problem> problem = tensors.verify(id, progress))
        throw Error("{}", problem->text());
    const KernelAxes axes = filterAxesOf(tensors.info(), id);
    Box box = wholeBox(tensors.tensor(id).shape);
    box[axes.inputs] = input ? Extent{*input, 1} : Extent{0, 3};
    const Array filters =
        transposeArray(tensors.read(id, box, progress), std::array{axes.outputs, axes.height, axes.width, axes.inputs});
    const Shape& shape = filters.layout.shape;
    FilterBank bank{shape[0], shape[1], shape[2], shape[3], std::vector<double>(filters.values.size)};
    convertNumbers(filters.values, bank.values.data());
    return bank;
}

} // namespace tensorscope
