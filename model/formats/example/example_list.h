#pragma once

#include "model/formats/example/example_decoder.h"

namespace tensorscope {

inline constexpr std::string_view exampleListType = "tensorflow.serving.ExampleListWithContext";

/// Decodes TF-Ranking's lists. The context's features are cells, and those of the documents are feature lists with a
/// step for each document.
class ExampleListDecoder final : public ExampleDecoder {
public:
    using ExampleDecoder::ExampleDecoder;

private:
    bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames) override;
};

/// Whether it is Examples and at most one context, with some feature among them and nothing else.
bool isExampleList(std::string_view payload);

} // namespace tensorscope
