#pragma once

#include "model/analysis/content/steps.h"
#include "model/analysis/curve.h"

namespace tensorscope {

/// One record with steps, sorted by how each of its lists is played.
struct Episode {
    static constexpr std::size_t mostDimensions = 32;
    static constexpr std::size_t mostCameras = 16;

    /// Numbers that are drawn as a line for each dimension.
    struct Signal {
        NamedArray list;
        std::vector<Curve> curves;
    };

    std::shared_ptr<const Record> record; ///< It owns the values.
    std::size_t steps = 0;
    std::vector<NamedArray> lists; ///< All of them, whatever else they are among.
    std::vector<NamedArray> cameras;
    std::vector<NamedArray> texts;
    std::vector<NamedArray> captions;   ///< Short texts about the whole record.
    std::vector<Signal> signalsByWidth; ///< Those with several dimensions first.
    std::vector<std::string> misfits;   ///< For each list that is not played, or that is not as long as the rest: why.
    std::optional<double> frameRate;

    static Episode of(const std::shared_ptr<const Record>& record, const RecordSetInfo& info);
    /// It is valid for as long as the episode is.
    CellLookup cellsAt(std::size_t step) const;
};

/// Whether a record has steps in time, and more than one.
bool isEpisode(const Record& record, const RecordSetInfo& info);
/// What is known about one step of a column, from what is known about all.
ColumnHint hintOfStep(const ColumnHint* hint);

/// The same for a step that may be a frame, as a matrix of depths is.
ColumnHint hintOfFrame(const ColumnHint* hint, const Array& frame);

} // namespace tensorscope
