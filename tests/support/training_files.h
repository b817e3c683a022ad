#pragma once

#include "tests/support/files.h"
#include <QSize>

namespace tensorscope::test {

struct Weight {
    Shape shape;
    Floats values;
};

using Weights = std::map<std::string, Weight>;

Weight noise(const Shape& shape, unsigned seed, double scale = 0.1);
std::string safetensorsOf(const Weights& weights);

/// Events, each framed as a record and logged at the second 1000 + step.
std::string numberEvent(std::int64_t step, const std::string& tag, float value);
/// Of `count` values, spread evenly from `low` to `high`.
std::string histogramEvent(std::int64_t step, const std::string& tag, double low, double high, double count);
std::string pictureEvent(std::int64_t step, const std::string& tag, QSize size);
std::string textEvent(std::int64_t step, const std::string& tag, const std::string& text);
std::string hyperparameterEvent(const std::string& name, double value);

/// To the event file of a run, which it makes if need be.
void appendToLog(const Path& run, std::string_view events);

} // namespace tensorscope::test
