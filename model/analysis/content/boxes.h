#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Where a data set keeps the boxes of its pictures.
struct BoxColumns {

    /// One column of groups of four, or four columns side by side.
    std::vector<std::string> coordinates;
    BoxFormat format;
    bool arePadded = false; ///< Lists are filled up with boxes of all 0 or all -1, which are none.
    std::string labels;
    std::string texts;
    std::string masks;
    /// Other lists that have one item for each box, if they have any.
    std::vector<std::string> companions;

    /// The Object Detection or TFDS convention, if these columns follow one.
    static std::optional<BoxColumns> detect(const std::vector<std::string>& columns, const ColumnHints& hints);
    std::vector<std::string> allNames() const;
    /// What findings call them.
    std::string title() const;
    bool operator==(const BoxColumns&) const = default;
};

struct BoundingBox {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    std::optional<std::int64_t> label;
    std::string text;

    double lowest() const { return std::min({left, top, right, bottom}); }
    double highest() const { return std::max({left, top, right, bottom}); }
    /// A fraction may be a little past 1 by mistake, but not this far.
    bool looksInPixels() const { return highest() > 1.5; }
};

struct RecordBoxes {
    std::vector<BoundingBox> boxes; ///< As many as every coordinate has values for.
    bool areListsUneven = false;
};

RecordBoxes readBoxes(const BoxColumns& columns, const CellLookup& cellOf, const ColumnHints& hints);

/// Settles what is open about boxes by what most of them are, going by the first `enoughBoxes` or so.
BoxColumns settleBoxes(BoxColumns columns, const RecordSet& records, Progress& progress,
                       std::uint64_t enoughBoxes = std::numeric_limits<std::uint64_t>::max());

} // namespace tensorscope
