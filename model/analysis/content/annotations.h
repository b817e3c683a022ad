#pragma once

#include "model/analysis/content/boxes.h"
#include "model/analysis/content/picture_choices.h"

namespace tensorscope {

/// Whether the name says that the values of its pictures are classes or objects.
bool isNamedAsMask(const std::string& column);
/// The same, unless the user has said otherwise.
bool isMask(const std::string& column, const PictureChoices& choices);

/// Where a data set keeps what is drawn over its pictures. Any may be empty.
struct AnnotationColumns {
    std::optional<BoxColumns> boxes;
    std::string classMask;
    std::string instanceMasks;
    std::vector<std::string> keypoints; ///< As in PictureChoices.

    /// The user's choices, and for the rest what the names suggest. `pictures` are those of `columns` that have any.
    static AnnotationColumns find(const std::vector<std::string>& columns, const std::vector<std::string>& pictures,
                                  const std::optional<BoxColumns>& boxes, const PictureChoices& choices);
    std::vector<std::string> allNames() const;
    bool operator==(const AnnotationColumns&) const = default;
};

struct Keypoint {
    double x = 0;
    double y = 0;
    bool isHidden = false; ///< It is placed, but something covers it.
};

struct RecordKeypoints {
    std::vector<Keypoint> points; ///< Without those that were never placed.
    bool areInPixels = false;
    std::string misfit; ///< Why there are none, though the columns have values.
};

RecordKeypoints readKeypoints(const std::vector<std::string>& columns, const CellLookup& cellOf);

/// All that says how the pictures of a data set are drawn.
struct Depiction {
    ColumnHints hints;
    AnnotationColumns columns;
    PictureChoices choices;
};

} // namespace tensorscope
