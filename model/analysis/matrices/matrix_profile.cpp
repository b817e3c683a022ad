#include "model/analysis/matrices/matrix_profile.h"

#include "model/data/kernels.h"
#include <cmath>
#include <mutex>
#include <tbb/enumerable_thread_specific.h>

namespace tensorscope {
namespace {

LineFigures zeroLines(std::int64_t count)
{
    return {std::vector<double>(count), std::vector<double>(count)};
}

std::vector<std::int64_t> spreadOver(std::int64_t size, std::int64_t most)
{
    const std::int64_t count = std::min(size, most);
    std::vector<std::int64_t> positions(count);
    for (std::int64_t i = 0; i < count; ++i)
        positions[i] = i * size / count;
    return positions;
}

template <typename T>
void takeSample(const RowBlock& block, std::span<const T> items, MatrixProfile& profile)
{
    const auto& [rows, columns] = profile.sampled;
    for (auto row = std::ranges::lower_bound(rows, block.first); row != rows.end() && *row < block.first + block.count;
         ++row) {
        const T* line = &items[(*row - block.first) * profile.form.size.columns];
        double* out = &profile.sample[(row - rows.begin()) * columns.size()];
        for (const std::int64_t column : columns)
            *out++ = line[column];
    }
}

/// Adding this to a number of steps and taking it off again rounds to even, in a way that vectorises.
constexpr double roundingShift = 0x1.8p52;

double squaredRoundingError(double item, double step)
{
    const double error = item - (item / step + roundingShift - roundingShift) * step;
    return error * error;
}

double int8Step(double largest)
{
    return largest == 0 ? 1 : largest / 127;
}

} // namespace

bool MatrixProfile::isFinite() const
{
    return std::ranges::all_of(lines.rows.norms, [](double norm) { return std::isfinite(norm); });
}

MatrixProfile profileMatrix(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress)
{
    MatrixProfile profile{
        form, {zeroLines(form.size.rows)}, {spreadOver(form.size.rows, 32), spreadOver(form.size.columns, 64)}};
    profile.sample.resize(profile.sampled.rows.size() * profile.sampled.columns.size());
    LineFigures& rows = profile.lines.rows;
    tbb::enumerable_thread_specific<LineFigures> parts([&form] { return zeroLines(form.size.columns); });
    forEachRowBlock(tensors, id, form, progress, [&](const RowBlock& block) {
        LineFigures& columns = parts.local();
        const simd::LineSums ofRows{std::span(rows.norms).subspan(block.first, block.count),
                                    std::span(rows.largest).subspan(block.first, block.count)};
        block.visit([&](auto items) {
            kernels().sumLines(items, ofRows, {columns.norms, columns.largest});
            takeSample(block, items, profile);
        });
    });

    LineFigures& columns = profile.lines.columns = zeroLines(form.size.columns);
    for (const LineFigures& part : parts) {
        for (std::size_t i = 0; i < columns.norms.size(); ++i) {
            columns.norms[i] += part.norms[i];
            columns.largest[i] = std::max(columns.largest[i], part.largest[i]);
        }
    }
    for (const Side side : bothSides) {
        for (double& squares : profile.lines[side].norms)
            squares = std::sqrt(squares);
    }
    return profile;
}

Int8Errors int8Errors(const TensorSet& tensors, TensorId id, const MatrixProfile& profile, Progress& progress)
{
    const double stepOfAll = int8Step(std::ranges::max(profile.lines.rows.largest));
    std::vector<double> columnSteps;
    std::ranges::transform(profile.lines.columns.largest, std::back_inserter(columnSteps), int8Step);
    Int8Errors squares;
    std::mutex mutex;
    forEachRowBlock(tensors, id, profile.form, progress, [&](const RowBlock& block) {
        double ofAll = 0;
        double ofRows = 0;
        double ofColumns = 0;
        for (std::int64_t row = 0; row < block.count; ++row) {
            const double rowStep = int8Step(profile.lines.rows.largest[block.first + row]);
            block.visit([&](auto items) {
                const auto line = items.subspan(row * columnSteps.size(), columnSteps.size());
#pragma omp simd reduction(+ : ofAll, ofRows, ofColumns)
                for (std::size_t i = 0; i < line.size(); ++i) {
                    ofAll += squaredRoundingError(line[i], stepOfAll);
                    ofRows += squaredRoundingError(line[i], rowStep);
                    ofColumns += squaredRoundingError(line[i], columnSteps[i]);
                }
            });
        }
        const std::scoped_lock lock(mutex);
        squares.perTensor += ofAll;
        squares.perLine.rows += ofRows;
        squares.perLine.columns += ofColumns;
    });

    double whole = 0;
    for (const double norm : profile.lines.rows.norms)
        whole += norm * norm;
    const auto relative = [whole](double part) { return whole == 0 ? 0 : std::sqrt(part / whole); };
    return {relative(squares.perTensor), {relative(squares.perLine.rows), relative(squares.perLine.columns)}};
}

} // namespace tensorscope
