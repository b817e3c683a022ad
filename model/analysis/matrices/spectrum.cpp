#include "model/analysis/matrices/spectrum.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <mutex>
#include <random>
#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// The greatest first. It destroys the matrix, of which only the lower half counts.
///
/// Eigen's own reduction to three diagonals takes minutes at our limit, and cannot be cancelled.
std::vector<double> eigenvaluesOf(Matrix& symmetric, const Progress& progress)
{
    const Eigen::Index size = symmetric.rows();
    const double scale = symmetric.diagonal().maxCoeff();
    if (scale == 0)
        return std::vector<double>(size);
    symmetric /= scale;
    Vector offDiagonal(size - 1);
    for (Eigen::Index i = 0; i + 1 < size; ++i) {
        progress.throwIfCancelled();
        const Eigen::Index rest = size - i - 1;
        Vector mirror = symmetric.col(i).tail(rest);
        double factor = 0;
        mirror.makeHouseholderInPlace(factor, offDiagonal[i]);
        mirror[0] = 1;
        auto corner = symmetric.bottomRightCorner(rest, rest);
        Vector image = factor * (corner.selfadjointView<Eigen::Lower>() * mirror);
        image -= factor / 2 * image.dot(mirror) * mirror;
        corner.selfadjointView<Eigen::Lower>().rankUpdate(mirror, image, -1);
    }
    Eigen::SelfAdjointEigenSolver<Matrix> solver;
    solver.computeFromTridiagonal(symmetric.diagonal(), offDiagonal, Eigen::EigenvaluesOnly);
    std::vector<double> values;
    for (const double value : solver.eigenvalues().reverse())
        values.push_back(std::max(value, 0.0) * scale);
    return values;
}

/// Row-major values come out transposed: a column for each of their rows.
Matrix transposedFrom(Values values, Eigen::Index width)
{
    Matrix matrix(width, static_cast<Eigen::Index>(values.size) / width);
    convertNumbers(values, matrix.data());
    return matrix;
}

/// Adds `lines` times its own transpose to the lower half of `sum`.
void addProducts(const Matrix& lines, Matrix& sum, const Progress& progress)
{
    constexpr Eigen::Index panel = 128;
    tbb::parallel_for(Eigen::Index{0}, sum.cols(), panel, [&](Eigen::Index first) {
        progress.throwIfCancelled();
        const Eigen::Index width = std::min(panel, sum.cols() - first);
        const Eigen::Index below = sum.rows() - first;
        sum.block(first, first, below, width).noalias() +=
            lines.bottomRows(below) * lines.middleRows(first, width).transpose();
    });
}

/// The products of the shorter side's lines with each other. The matrix is read in strips across those.
Matrix gramMatrix(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress)
{
    const Shape& shape = tensors.tensor(id).shape;
    const bool isTall = form.size.rows >= form.size.columns;
    const auto split = static_cast<std::ptrdiff_t>(form.split);
    const std::int64_t side = form.shorterSide();
    const Chunking strips(isTall ? Shape(shape.begin(), shape.begin() + split)
                                 : Shape(shape.begin() + split, shape.end()),
                          std::max<std::int64_t>(256, (1 << 20) / side));
    const std::shared_ptr<const void> hold = tensors.beginPass(id);
    Matrix sum = Matrix::Zero(side, side);
    progress.begin(strips.count());
    for (std::uint64_t strip = 0; strip < strips.count(); ++strip) {
        Box box = wholeBox(shape);
        std::ranges::copy(strips.box(strip), box.begin() + (isTall ? 0 : split));
        const Array part = tensors.read(id, box, progress);
        if (isTall)
            addProducts(transposedFrom(part.values, side), sum, progress);
        else
            addProducts(transposedFrom(part.values, static_cast<Eigen::Index>(part.values.size) / side).transpose(),
                        sum, progress);
        progress.advance(1);
    }
    return sum;
}

/// Adds up what `work` makes of each block. It gets the block transposed, with zeros for the lines that do not count.
Matrix sumOverBlocks(const TensorSet& tensors, TensorId id, const MatrixForm& form, const KeptLines& kept,
                     Progress& progress, const std::function<Matrix(const Matrix&)>& work)
{
    Vector mask(form.size.columns);
    std::ranges::copy(kept.columns, mask.data());
    Matrix sum;
    std::mutex mutex;
    forEachRowBlock(tensors, id, form, progress, [&](const RowBlock& block) {
        Matrix rows = transposedFrom(block.values, form.size.columns);
        for (Eigen::Index row = 0; row < block.count; ++row)
            rows.col(row).array() *= mask.array() * (kept.rows[block.first + row] ? 1 : 0);
        const Matrix part = work(rows);
        const std::scoped_lock lock(mutex);
        if (sum.size() == 0)
            sum = part;
        else
            sum += part;
    });
    return sum;
}

/// The positions, among those that were sampled, of the lines that count.
std::vector<Eigen::Index> keptOfSample(const MatrixProfile& profile, const KeptLines& kept, Side side)
{
    std::vector<Eigen::Index> positions;
    for (Eigen::Index i = 0; i < std::ssize(profile.sampled[side]); ++i) {
        if (kept[side][profile.sampled[side][i]])
            positions.push_back(i);
    }
    return positions;
}

} // namespace

std::vector<double> singularValues(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress)
{
    if (form.shorterSide() > maxSpectrumSide)
        throw Error("Singular values are worked out for matrices with up to {} rows or columns. {} has {} by {}.",
                    grouped(maxSpectrumSide), tensors.tensor(id).label(), grouped(form.size.rows),
                    grouped(form.size.columns));
    if (const std::optional<Problem> problem = tensors.verify(id, progress))
        throw Error("{}", problem->text());
    Matrix gram = gramMatrix(tensors, id, form, progress);
    std::vector<double> values = eigenvaluesOf(gram, progress);
    const double noise = 1e-14 * values.front(); // Of the squares.
    for (double& value : values)
        value = value > noise ? std::sqrt(value) : 0;
    return values;
}

bool mayHaveRank(const MatrixProfile& profile, const KeptLines& kept, std::size_t rank, double share)
{
    const Eigen::Map<const Matrix> all(profile.sample.data(), std::ssize(profile.sampled.columns),
                                       std::ssize(profile.sampled.rows));
    const Matrix sample = all(keptOfSample(profile, kept, Side::Columns), keptOfSample(profile, kept, Side::Rows));
    const Matrix gram = sample.transpose() * sample;
    // The squares of `rank` shares that come to `share` add up to this at least. A sample may fall a little short.
    const double least = 0.85 * share * share / static_cast<double>(rank);
    return gram.squaredNorm() >= least * gram.trace() * gram.trace();
}

std::vector<double> leadingShares(const TensorSet& tensors, TensorId id, const MatrixForm& form, const KeptLines& kept,
                                  std::size_t count, Progress& progress)
{
    // One round of subspace iteration, from a few more random directions than are wanted.
    const Eigen::Index width = std::min(static_cast<Eigen::Index>(count) + 4, form.size.columns);
    std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same answer each time.
    Matrix basis(form.size.columns, width);
    for (double& item : basis.reshaped())
        item = static_cast<double>(random()) / std::minstd_rand::max() - 0.5;
    std::atomic<double> whole = 0;
    const Matrix image = sumOverBlocks(tensors, id, form, kept, progress, [&](const Matrix& rows) -> Matrix {
        whole += rows.squaredNorm();
        return rows * (rows.transpose() * basis);
    });
    basis = image.householderQr().householderQ() * Matrix::Identity(image.rows(), width);

    Matrix gram = sumOverBlocks(tensors, id, form, kept, progress, [&basis](const Matrix& rows) -> Matrix {
        const Matrix projected = rows.transpose() * basis;
        return projected.transpose() * projected;
    });
    std::vector<double> shares = eigenvaluesOf(gram, progress);
    shares.resize(count);
    for (double& share : shares)
        share = whole == 0 ? 0 : share / whole;
    return shares;
}

} // namespace tensorscope
