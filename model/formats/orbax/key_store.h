#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// The bytes under one key: at hand, or in a file.
struct StoredValue {
    std::string bytes;
    Path path; ///< Empty if they are at hand.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::optional<File> file; ///< Set if it is open already.
    std::string defect;       ///< Why they cannot be read.

    /// A function that fills a span from an offset in the value. Both throw Damage.
    std::function<void(std::uint64_t, std::span<char>)> reader(const Progress& progress) const;
    Buffer readAll(std::uint64_t limit, const Progress& progress) const;
};

/// What Zarr's arrays are kept in. Keys are like paths.
using KeyStore = std::map<std::string, StoredValue, std::less<>>;

/// The files of the arrays in and below a folder. It adds them, and folders that cannot be listed, to `info`.
KeyStore listArrayFolders(const Path& folder, TensorSetInfo& info, Survey& survey);

bool isArrayMetadata(std::string_view key);

} // namespace tensorscope
