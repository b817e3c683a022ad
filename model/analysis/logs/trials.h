#pragma once

#include "model/analysis/logs/log.h"

namespace tensorscope {

/// The runs that logged hyperparameters, with the last value of each of their metrics.
struct Trials {
    struct Trial {
        std::string run;
        std::vector<Json> settings; ///< Null where it has none.
        std::vector<std::optional<double>> metrics;
    };

    std::vector<std::string> settingNames; ///< Those that differ between runs come first.
    /// A metric of a run inside the trial's own, as Keras writes them, is "validation/epoch_loss".
    std::vector<std::string> metricNames;
    std::vector<Trial> trials;
};

Trials trialsOf(const Log& log);

} // namespace tensorscope
