#pragma once

#include "model/data/array.h"
#include "model/data/json.h"
#include "model/io/file.h"

namespace tensorscope {

bool startsAsGguf(const File& file);

/// All of a GGUF file that comes before the values.
struct GgufHeader {
    struct Tensor {
        std::string name;
        Shape shape; ///< In NumPy's order, which is the reverse of the file's.
        std::uint32_t type = 0;
        std::uint64_t offset = 0; ///< From `dataStart`.
    };

    bool isBigEndian = false;
    Json metadata = Json::object(); ///< Without the tokens. Of other long lists it has the start.
    std::vector<std::string> tokens;
    std::vector<Tensor> tensors;
    std::uint64_t dataStart = 0;

    /// Throws Error.
    static GgufHeader read(const File& file, const Progress& progress);
};

} // namespace tensorscope
