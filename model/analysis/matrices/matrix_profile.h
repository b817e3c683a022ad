#pragma once

#include "model/analysis/matrices/matrix_form.h"

namespace tensorscope {

/// The size of each row, or each column.
struct LineFigures {
    std::vector<double> norms;
    std::vector<double> largest; ///< In magnitude.
};

/// What one pass says of a matrix.
struct MatrixProfile {
    MatrixForm form;
    BySide<LineFigures> lines;
    /// The items where some evenly spread rows and columns meet, in row-major order.
    BySide<std::vector<std::int64_t>> sampled;
    std::vector<double> sample;

    /// Otherwise it has a NaN or an infinity, and no other figure means anything.
    bool isFinite() const;
};

MatrixProfile profileMatrix(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress);

/// |W − Q| / |W|, where Q is W rounded to 127 steps each way from zero, up to the largest magnitude in its group.
struct Int8Errors {
    double perTensor = 0;
    BySide<double> perLine;
};

Int8Errors int8Errors(const TensorSet& tensors, TensorId id, const MatrixProfile& profile, Progress& progress);

} // namespace tensorscope
