#pragma once

#include "model/analysis/records/column_profile.h"

namespace tensorscope {

/// How tf.io.parse_example is to read one feature.
struct FeatureSpec {
    DType dtype = DType::String;
    std::optional<Shape> fixedShape; ///< Unset for a feature of variable length. For a feature list, of one step.
    std::optional<Array> fallback;   ///< The default. Without one, a fixed-length feature is required.
    bool mayBeMissing = false;       ///< For a feature list.
};

/// An ExampleParserConfiguration, and the feature lists that it has no place for.
struct ParserSchema {
    std::map<std::string, FeatureSpec> features;
    std::map<std::string, FeatureSpec> featureLists;
    std::vector<std::string> warnings;

    /// Fixed-length where every record agrees, else variable-length. Throws Error unless the records are Examples.
    static ParserSchema infer(const RecordSetInfo& info, const DataSetProfile& profile);
    /// From text or binary. Throws Error.
    static ParserSchema read(const Path& path, const Progress& progress);

    std::string asText() const;
    std::string asBinary() const;

    /// Lets its shapes and defaults shape what is displayed.
    void addHintsTo(ColumnHints& hints) const;
};

} // namespace tensorscope
