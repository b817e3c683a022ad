#pragma once

#include "model/analysis/matrices/filter_bank.h"
#include <QImage>

namespace tensorscope {

/// A pixel for each value. Zero is grey in a filter with three channels, and white between blue and red in any other.
/// A value that is not finite is magenta.
std::vector<QImage> filterPictures(const FilterBank& bank, bool sharesScale);

} // namespace tensorscope
