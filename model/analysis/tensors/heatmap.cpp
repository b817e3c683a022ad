#include "model/analysis/tensors/heatmap.h"

#include "model/analysis/throttle.h"

#include "model/data/in_turn.h"
#include <cmath>
#include <mutex>

namespace tensorscope {
namespace {

std::int64_t cellOfItem(std::int64_t item, std::int64_t items, std::int64_t cells)
{
    return static_cast<std::int64_t>(static_cast<__int128>(item) * cells / items);
}

std::int64_t firstItemOfCell(std::int64_t cell, std::int64_t items, std::int64_t cells)
{
    return static_cast<std::int64_t>((static_cast<__int128>(cell) * items + cells - 1) / cells);
}

void mergeCell(Heatmap::Cell& cell, const Heatmap::Cell& other)
{
    cell.min = std::min(cell.min, other.min);
    cell.max = std::max(cell.max, other.max);
    cell.sum += other.sum;
    cell.sumOfMagnitudes += other.sumOfMagnitudes;
    cell.zeros += other.zeros;
    cell.count += other.count;
    cell.hasNonFinite |= other.hasNonFinite;
}

double valueOfCell(const Heatmap::Cell& cell, Heatmap::Shown shown, double middle)
{
    switch (shown) {
    case Heatmap::Shown::Means: return cell.sum / cell.count;
    case Heatmap::Shown::MeanMagnitudes: return cell.sumOfMagnitudes / cell.count;
    case Heatmap::Shown::ZeroShares: return cell.zeros / cell.count;
    case Heatmap::Shown::Extremes: break;
    }
    return cell.max - middle >= middle - cell.min ? cell.max : cell.min;
}

/// Reduces some rows to one cell for each of their columns.
template <typename T>
std::vector<Heatmap::Cell> reduceRows(Values values, std::size_t columns)
{
    constexpr T infinity = std::numeric_limits<T>::infinity();
    std::vector<T> mins(columns, infinity);
    std::vector<T> maxes(columns, -infinity);
    std::vector<double> sums(columns);
    std::vector<double> magnitudes(columns);
    std::vector<T> zeroCounts(columns);
    std::vector<T> poison(columns); // Stays 0 while the items are finite.
    for (std::size_t start = 0; start < values.size; start += columns) {
        std::size_t done = 0;
        forEachBlock<T>(values.slice(start, columns), [&](std::span<const T> block) {
            T* min = &mins[done];
            T* max = &maxes[done];
            double* sum = &sums[done];
            double* magnitude = &magnitudes[done];
            T* zeros = &zeroCounts[done];
            T* bad = &poison[done];
#pragma omp simd
            for (std::size_t i = 0; i < block.size(); ++i) {
                const T zero = block[i] * 0;
                const T item = block[i] + zero;
                min[i] = item < min[i] ? item : min[i];
                max[i] = item > max[i] ? item : max[i];
                sum[i] += item;
                magnitude[i] += std::abs(item);
                zeros[i] += item == 0 ? T{1} : T{0};
                bad[i] += zero;
            }
            done += block.size();
        });
    }
    std::vector<Heatmap::Cell> cells(columns);
    const std::size_t rows = values.size / columns;
    for (std::size_t i = 0; i < columns; ++i)
        cells[i] = {
            mins[i], maxes[i], sums[i], magnitudes[i], zeroCounts[i], static_cast<double>(rows), std::isnan(poison[i])};
    return cells;
}

/// The grid's cells that one chunk touches, from the first of them on.
struct Patch {
    std::int64_t row = 0;
    std::int64_t column = 0;
    std::vector<std::vector<Heatmap::Cell>> rows;
};

Patch reduceChunk(const Heatmap& grid, const Box& chunk, Values values)
{
    const std::int64_t height = grid.box[0].count;
    const std::int64_t width = grid.box[1].count;
    const auto [rows, columns] = std::pair(chunk[0], chunk[1]);
    Patch patch{cellOfItem(rows.start, height, grid.rows), cellOfItem(columns.start, width, grid.columns)};
    for (std::int64_t row = 0; row < rows.count;) {
        const std::int64_t end = std::min(
            rows.count, firstItemOfCell(patch.row + std::ssize(patch.rows) + 1, height, grid.rows) - rows.start);
        const Values band = values.slice(row * columns.count, (end - row) * columns.count);
        const bool fitsFloat = isFloat(band.dtype) && widthOf(band.dtype) <= 4;
        const std::vector<Heatmap::Cell> fine =
            fitsFloat ? reduceRows<float>(band, columns.count) : reduceRows<double>(band, columns.count);
        std::vector<Heatmap::Cell>& coarse = patch.rows.emplace_back();
        for (std::int64_t i = 0, next = 0; i < columns.count; ++i) {
            if (i == next) {
                coarse.emplace_back();
                next = firstItemOfCell(patch.column + std::ssize(coarse), width, grid.columns) - columns.start;
            }
            mergeCell(coarse.back(), fine[i]);
        }
        row = end;
    }
    return patch;
}

} // namespace

std::int64_t Heatmap::firstItem(std::size_t side, std::int64_t cell) const
{
    return box[side].at(firstItemOfCell(cell, box[side].count, side == 0 ? rows : columns));
}

std::optional<Interval> Heatmap::range() const
{
    Cell all;
    for (const Cell& cell : cells)
        mergeCell(all, cell);
    return all.min <= all.max ? std::optional(Interval{all.min, all.max}) : std::nullopt;
}

std::vector<std::optional<double>> Heatmap::values(Shown shown, double middle) const
{
    std::vector<std::optional<double>> all(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].hasNonFinite)
            all[i] = std::numeric_limits<double>::quiet_NaN();
        else if (cells[i].count > 0)
            all[i] = valueOfCell(cells[i], shown, middle);
    }
    return all;
}

std::optional<Interval> clippedRange(const std::vector<std::optional<double>>& values, double share)
{
    std::vector<double> finite;
    for (const std::optional<double>& value : values) {
        if (value && std::isfinite(*value))
            finite.push_back(*value);
    }
    if (finite.empty())
        return std::nullopt;
    const auto cut = static_cast<std::ptrdiff_t>(share * static_cast<double>(finite.size()));
    const auto at = [&finite](std::ptrdiff_t rank) {
        std::ranges::nth_element(finite, finite.begin() + rank);
        return finite[rank];
    };
    return Interval{at(cut), at(std::ssize(finite) - 1 - cut)};
}

Heatmap computeHeatmap(const TensorSet& tensors, TensorId id, const Box& box, std::int64_t maxRows,
                       std::int64_t maxColumns, Progress& progress, const std::function<void(Heatmap)>& partial)
{
    Heatmap grid{box, std::min(box[0].count, maxRows), std::min(box[1].count, maxColumns)};
    grid.cells.resize(grid.rows * grid.columns);
    const Chunking chunking(shapeOf(box),
                            tensors.chunkBytes(id) * 2 / std::max<std::size_t>(4, widthOf(tensors.tensor(id).dtype)));
    progress.begin(chunking.count());
    std::mutex mutex;
    Throttle throttle;
    const std::shared_ptr<const void> hold = tensors.beginPass(id);
    forEachInTurn(chunking.count(), [&](std::uint64_t index) {
        progress.advance(1);
        const Box chunk = chunking.box(index);
        const Patch patch = reduceChunk(
            grid, chunk, tensors.read(id, {box[0].narrowed(chunk[0]), box[1].narrowed(chunk[1])}, progress).values);
        const std::scoped_lock lock(mutex);
        for (std::int64_t row = 0; row < std::ssize(patch.rows); ++row) {
            for (std::int64_t column = 0; column < std::ssize(patch.rows[row]); ++column)
                mergeCell(grid.cells[(patch.row + row) * grid.columns + patch.column + column],
                          patch.rows[row][column]);
        }
        if (partial)
            throttle.runIfDue([&] { partial(grid); });
    });
    grid.isComplete = true;
    return grid;
}

} // namespace tensorscope
