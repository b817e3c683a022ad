#include "model/analysis/matrices/matrix_form.h"

#include "model/data/in_turn.h"
#include "model/data/numbers.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

KernelAxes axesInOrder(KernelOrder order)
{
    if (order == KernelOrder::HWIO)
        return {.height = 0, .width = 1, .inputs = 2, .outputs = 3};
    if (order == KernelOrder::OHWI)
        return {.height = 1, .width = 2, .inputs = 3, .outputs = 0};
    return {.height = 2, .width = 3, .inputs = 1, .outputs = 0};
}

/// Where the format does not say, the name may. Failing that, a filter is square and smaller than the channels.
KernelOrder kernelOrderOf(const TensorSetInfo& tensors, const TensorInfo& tensor)
{
    if (tensors.kernelOrder != KernelOrder::Unknown)
        return tensors.kernelOrder;
    const bool isNamedByTensorFlow = tensor.label().find("kernel") != std::string::npos;
    const std::array orders = isNamedByTensorFlow ? std::array{KernelOrder::HWIO, KernelOrder::OIHW, KernelOrder::OHWI}
                                                  : std::array{KernelOrder::OIHW, KernelOrder::HWIO, KernelOrder::OHWI};
    for (const KernelOrder order : orders) {
        const KernelAxes axes = axesInOrder(order);
        const std::int64_t height = tensor.shape[axes.height];
        const std::int64_t width = tensor.shape[axes.width];
        if (std::max(height, width) <= 32 && (height == width || std::min(height, width) == 1))
            return order;
    }
    return orders.front();
}

MatrixForm formSplitAt(const Shape& shape, std::size_t split)
{
    MatrixForm form{split, {1, 1}};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Side side = axis < split ? Side::Rows : Side::Columns;
        if (shape[axis] > 1)
            form.axis[side] = form.size[side] == 1 ? std::optional(axis) : std::nullopt;
        form.size[side] *= shape[axis];
    }
    return form;
}

MatrixForm likeliestForm(const TensorSetInfo& tensors, TensorId id)
{
    const Shape& shape = tensors.tensors[id].shape;
    const std::optional<KernelAxes> kernel = kernelAxesOf(tensors, id);
    if (kernel && shape[kernel->outputs] > 1)
        return formSplitAt(shape, std::max<std::size_t>(kernel->outputs, 1));
    // That of an attention layer has its heads on either side, and a depthwise kernel has no outputs of its own.
    MatrixForm squarest = formSplitAt(shape, 1);
    for (std::size_t split = 2; split < shape.size(); ++split) {
        if (const MatrixForm form = formSplitAt(shape, split); form.shorterSide() > squarest.shorterSide())
            squarest = form;
    }
    return squarest;
}

bool hasRealNumbers(const TensorInfo& tensor)
{
    return (isFloat(tensor.dtype) || isInteger(tensor.dtype)) && tensor.unsupported.empty();
}

template <typename T>
void visitAs(RowBlock block, const std::function<void(const RowBlock&)>& visit)
{
    if (block.values.dtype == dtypeOf<T>())
        return visit(block);
    Buffer converted(block.values.size * sizeof(T));
    convertNumbers(block.values, reinterpret_cast<T*>(converted.data()));
    block.values = {dtypeOf<T>(), converted.data(), block.values.size};
    visit(block);
}

} // namespace

std::optional<KernelAxes> kernelAxesOf(const TensorSetInfo& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensors[id];
    if (tensor.shape.size() != 4 || tensor.items() == 0 || !hasRealNumbers(tensor))
        return std::nullopt;
    return axesInOrder(kernelOrderOf(tensors, tensor));
}

std::optional<MatrixForm> matrixFormOf(const TensorSetInfo& tensors, TensorId id)
{
    if (!hasRealNumbers(tensors.tensors[id]) || !hasTwoLongAxes(tensors.tensors[id]))
        return std::nullopt;
    const MatrixForm form = likeliestForm(tensors, id);
    if (std::max(form.size.rows, form.size.columns) > maxMatrixSide)
        return std::nullopt;
    return form;
}

MatrixForm requireMatrixForm(const TensorSetInfo& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensors[id];
    if (const std::optional<MatrixForm> form = matrixFormOf(tensors, id))
        return *form;
    if (!hasRealNumbers(tensor) || !hasTwoLongAxes(tensor))
        throw Error("{} is not a matrix of real numbers: it is {} {}.", tensor.label(), tensor.typeText(),
                    shapeText(tensor.shape));
    throw Error("{} has more than {} rows or columns, which is the limit.", tensor.label(), grouped(maxMatrixSide));
}

void forEachRowBlock(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress,
                     const std::function<void(const RowBlock&)>& visit)
{
    const DType dtype = tensors.tensor(id).dtype;
    const bool fitsFloat = widthOf(dtype) <= (isFloat(dtype) ? 4 : 2);
    const auto columns = static_cast<std::uint64_t>(form.size.columns);
    // A chunk that may hold a whole row is cut between rows.
    TensorPass pass(tensors, id, progress, std::max(tensors.chunkBytes(id) / widthOf(dtype), columns));
    forEachInTurn(pass.chunkCount(), [&](std::uint64_t chunk) {
        const Array array = pass.read(chunk);
        const RowBlock block{static_cast<std::int64_t>(pass.chunking().firstItem(chunk) / columns),
                             static_cast<std::int64_t>(array.values.size / columns), array.values};
        if (fitsFloat)
            visitAs<float>(block, visit);
        else
            visitAs<double>(block, visit);
    });
    if (const std::optional<Problem> problem = pass.finish())
        throw Error("{}", problem->text());
}

} // namespace tensorscope
