#pragma once

#include "model/analysis/tensors/purpose.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

struct KernelAxes {
    std::size_t height;
    std::size_t width;
    std::size_t inputs;
    std::size_t outputs;
};

/// For a tensor of rank 4, taken as the kernel of a convolution.
std::optional<KernelAxes> kernelAxesOf(const TensorSetInfo& tensors, TensorId id);

/// A figure for each row and each column has to fit in memory.
inline constexpr std::int64_t maxMatrixSide = 1 << 24;

enum class Side : std::uint8_t { Rows, Columns };
inline constexpr std::array bothSides = {Side::Rows, Side::Columns};

/// One value for the rows and one for the columns.
template <typename Value>
struct BySide {
    Value rows{};
    Value columns{};

    Value& operator[](Side side) { return side == Side::Rows ? rows : columns; }
    const Value& operator[](Side side) const { return side == Side::Rows ? rows : columns; }
};

/// A tensor as a matrix: its first axes count the rows, and the others the columns. A kernel's outputs are one side.
struct MatrixForm {
    std::size_t split = 1; ///< The first axis of the columns.
    BySide<std::int64_t> size;
    BySide<std::optional<std::size_t>> axis; ///< Set where the lines of a side are the positions along one axis.

    std::int64_t shorterSide() const { return std::min(size.rows, size.columns); }
};

/// Nothing unless it has real numbers, along two axes or more, and no side past the limit.
std::optional<MatrixForm> matrixFormOf(const TensorSetInfo& tensors, TensorId id);
/// Throws Error instead, with the cause.
MatrixForm requireMatrixForm(const TensorSetInfo& tensors, TensorId id);

/// Whole rows, as floats where those hold them exactly and otherwise as doubles.
struct RowBlock {
    std::int64_t first = 0;
    std::int64_t count = 0;
    Values values;

    template <typename Visit>
    void visit(Visit take) const
    {
        if (values.dtype == DType::Float32)
            take(values.as<float>());
        else
            take(values.as<double>());
    }
};

/// Goes through a matrix on all cores. Throws Error if it is damaged.
void forEachRowBlock(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress,
                     const std::function<void(const RowBlock&)>& visit);

} // namespace tensorscope
