#pragma once

#include "model/analysis/logs/log.h"

namespace tensorscope {

/// What one run had logged by a step.
struct MediaItem {
    std::shared_ptr<const Record> record; ///< Null if it had logged nothing yet.
    std::int64_t step = 0;
    Array items; ///< Pictures or sounds, or one text.
};

MediaItem mediaAt(const Series& series, std::int64_t step, Progress& progress);

} // namespace tensorscope
