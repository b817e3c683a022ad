#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Where a data set keeps the boxes of its pictures.
struct BoxColumns {
    enum class Order : std::uint8_t { YXYX, XYXY, XYWH };

    /// One column of groups of four, or four columns side by side, in `order`.
    std::vector<std::string> coordinates;
    Order order = Order::YXYX;
    bool inPixels = false; ///< Otherwise they are fractions of the picture's size.
    std::string labels;
    std::string texts;
    std::string masks;
    /// Other lists that have one item for each box, if they have any.
    std::vector<std::string> companions;

    /// The Object Detection or TFDS convention, if these columns follow one.
    static std::optional<BoxColumns> detect(const std::vector<std::string>& columns, const ColumnHints& hints);
    std::vector<std::string> allNames() const;
    bool operator==(const BoxColumns&) const = default;
};

struct BoundingBox {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    std::optional<std::int64_t> label;
    std::string text;
};

struct RecordBoxes {
    std::vector<BoundingBox> boxes; ///< As many as every coordinate has values for.
    bool areListsUneven = false;
};

using CellLookup = std::function<std::optional<Array>(std::string_view column)>;

RecordBoxes readBoxes(const BoxColumns& columns, const CellLookup& cellOf, const ColumnHints& hints);

} // namespace tensorscope
