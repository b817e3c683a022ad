#pragma once

#include "model/data/record_set.h"

#include <QColor>
#include <QImage>
#include <expected>

namespace tensorscope {

/// Boxes and masks of one class have one colour.
QColor colourOfClass(std::uint64_t id);

/// A class or an object for each pixel. 0 is none.
struct ClassMap {
    /// More different values than this are no classes.
    static constexpr std::size_t mostClasses = 100;

    QSize size;
    std::vector<std::uint32_t> ids; ///< Row by row.
    bool isInColours = false;       ///< Each id is a colour, as 0xRRGGBB.

    /// From a picture or a raster. Otherwise why not, going on from the column's name.
    static std::expected<ClassMap, std::string> ofClasses(const Array& cell, const ColumnHint* hint);
    /// From a mask for each object, which are numbered from 1, or from one map of them all.
    static std::expected<ClassMap, std::string> ofInstances(const Array& cell, const ColumnHint* hint);

    /// At a place that is given in fractions of its sides.
    std::uint32_t at(QPointF place) const;
    /// The number of pixels of each id. It stops once there are more than `most` of them.
    std::map<std::uint32_t, std::uint64_t> census(std::size_t most) const;
    QColor colourOf(std::uint32_t id) const;
    std::string nameOf(std::uint32_t id, const IdNames* names) const;
    /// Clear where there is none. Each area has a solid edge, and this opacity within, from 0 to 255.
    QImage colours(QSize drawn, int innerAlpha = 255) const;
};

} // namespace tensorscope
