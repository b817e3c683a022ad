#pragma once

#include "model/analysis/content/picture_choices.h"
#include "model/data/number.h"
#include "model/data/record_set.h"

namespace tensorscope {

/// Numbers that are the pixels of a picture, in any number of channels.
struct Raster {
    Array array;
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t channels = 1;
    bool areChannelsFirst = false;

    /// By its shape, and by its hint where that could be anything else. Of several frames it is the first.
    static std::optional<Raster> of(const Array& cell, const ColumnHint* hint);
    /// Row by row.
    std::vector<float> channel(std::int64_t index) const;
    Number at(std::int64_t x, std::int64_t y, std::int64_t index) const;
};

/// Each frame of a cell whose bytes are ordinary pixels, of 16 by 16 or more. None for any other.
std::vector<Raster> byteFramesOf(const Array& cell, const ColumnHint* hint);
/// Whether a cell has a picture, be it encoded or a raster.
bool holdsPicture(const Array& cell, const ColumnHint* hint);

/// One channel of a raster.
struct Band {
    std::string name; ///< That of its column, or as in "image[3]".
    std::string column;
    Raster raster;
    std::int64_t channel = 0;
};

std::vector<Band> bandsOf(const std::string& column, const Raster& raster);
/// The column that a band's name may lie in, besides the one that is so called.
std::string columnOfBand(const std::string& name);
std::optional<Band> findBand(const std::string& name, const CellLookup& cellOf, const ColumnHints& hints);
/// Whether they are enough for colours, and no one column has them all.
bool areOfSeveralColumns(const std::vector<std::string>& bands);
/// Red, green and blue by the usual names, or else the first three. None if there are fewer.
std::vector<std::string> likeliestColours(const std::vector<std::string>& bands);

/// The values that come out black and white.
struct Levels {
    double low = 0;
    double high = 1;
};

/// The least of some values, if that is one of those by which missing pixels are customarily marked.
std::optional<double> guessNoData(std::span<const float> values);
/// Over the values that are finite. Percentiles are the 2nd and the 98th.
Levels levelsOf(std::span<const float> values, const RasterStretch& stretch);

} // namespace tensorscope
