#pragma once

#include "model/analysis/content/raster.h"
#include "model/items/picture.h"

namespace tensorscope {

/// A picture of numbers, and what was done to them on the way.
struct BandPicture {
    Picture picture;
    std::vector<Levels> levels;   ///< Of each band. None if the values are shown as they are.
    std::optional<double> noData; ///< Such pixels are clear, as are those that are not finite.
};

/// Of one band in grey, or of three of one size as red, green and blue. A fourth is their opacity.
BandPicture pictureOfBands(std::span<const Band> bands, const PictureChoices& choices, QSize bounds);

} // namespace tensorscope
