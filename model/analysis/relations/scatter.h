#pragma once

#include "model/analysis/summary/histogram.h"
#include "model/data/record_set.h"

namespace tensorscope {

/// Two columns against each other, paired item by item.
struct Scatter {
    static constexpr std::size_t mostPoints = 10'000;
    static constexpr std::size_t mostClasses = 10; ///< And one for the others.
    static constexpr std::size_t gridWidth = 160;
    static constexpr std::size_t gridHeight = 100;

    struct Point {
        double x = 0;
        double y = 0;
        double colour = 0; ///< A class or an amount. NaN if the record has none.
        RecordNumber record = 0;
    };
    struct Cell {
        std::uint64_t count = 0;
        RecordNumber firstRecord = 0;
        std::array<std::uint64_t, mostClasses + 1> byClass{};
        double colourSum = 0;
        std::uint64_t coloured = 0;
    };
    struct Axis {
        double low = 0;
        double high = 1;
        DType dtype = DType::Untyped;
        bool isTime = false;
    };

    Axis x; ///< These leave out what would squeeze the rest.
    Axis y;
    std::vector<std::string> classNames;
    std::optional<Axis> amounts; ///< Set if the colour is an amount.
    std::vector<Point> points;   ///< None if there are too many.
    std::vector<Cell> grid;      ///< Row by row from the bottom.
    std::uint64_t shown = 0;
    std::uint64_t offScale = 0; ///< Or not finite.
    std::uint64_t unpaired = 0; ///< Records without a value for one, or with lists of two lengths.

    /// Nothing off the scale.
    std::optional<std::size_t> cellAt(double across, double up) const;
};

/// `colour` may be empty. Throws Error unless the other two have numbers.
Scatter scatterOf(const RecordSet& records, const std::string& x, const std::string& y, const std::string& colour,
                  Progress& progress);

} // namespace tensorscope
