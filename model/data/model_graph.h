#pragma once

#include "model/data/array.h"
#include <map>
#include <optional>

namespace tensorscope {

/// What it takes to run a model, as far as its file says.
struct ModelGraph {
    struct Port {
        std::string name;
        std::string dtype;
        std::optional<Shape> shape; ///< With -1 for a size that is not known. Unset if the rank is not.
        std::string tensor;         ///< What the graph itself calls it.

        std::string shapeText() const;
    };

    struct Signature {
        std::string name;
        std::vector<Port> inputs;
        std::vector<Port> outputs;
    };

    std::vector<std::string> tags;
    std::vector<std::string> otherTags; ///< Of each further graph in the file, with commas between them.
    std::vector<Signature> signatures;
    std::map<std::string, std::uint64_t> ops; ///< How many there are of each type, in functions and branches too.
    std::vector<std::string> assets;          ///< From the model's folder.
    std::vector<std::string> missingAssets;   ///< Of those.
    std::string tensorFlowVersion;
    std::string producer;

    std::vector<std::pair<std::string, std::uint64_t>> commonestOps() const;
};

} // namespace tensorscope
