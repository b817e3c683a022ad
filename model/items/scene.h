#pragma once

#include "model/analysis/content/annotations.h"
#include "model/analysis/content/raster.h"
#include "model/items/class_map.h"
#include "model/items/picture.h"

namespace tensorscope {

struct LegendEntry {
    QColor colour;
    QString name;
};

/// By the ids of the classes.
using Legend = std::map<std::uint32_t, LegendEntry>;

/// A picture with all that may be drawn over it. Its bands share the values of the cells that it was made of.
struct Scene {
    struct Mask {
        ClassMap map;
        QImage colours;
    };

    Picture picture;
    QString caption;
    QStringList misfits;                ///< Why something is not shown as what it was taken for.
    std::vector<Band> bands;            ///< The numbers behind the picture, unless it is an ordinary encoded one.
    std::optional<ClassMap> ownClasses; ///< Set where the picture is itself a mask.
    Legend legend;

    // Places are in fractions of the picture's sides.
    std::optional<Mask> classes;
    std::optional<Mask> instances;
    std::vector<BoundingBox> boxes;
    std::vector<Keypoint> keypoints;

    /// The first picture of a cell by itself, reduced to fit `bounds`.
    static Scene ofCell(const std::string& column, const Array& cell, const Depiction& depiction, QSize bounds);
    /// The same with its layers. Without a column, it is the three bands of the depiction's choices.
    static Scene ofRecord(const std::string& column, const CellLookup& cellOf, const Depiction& depiction,
                          QSize bounds);
    void addLayers(const std::string& column, const CellLookup& cellOf, const Depiction& depiction);

    /// What is at a pixel of the stored picture.
    QString readOut(QPoint pixel) const;
};

} // namespace tensorscope
