#pragma once

#include "model/io/descriptor.h"
#include "model/io/path.h"

namespace tensorscope {

/// Keeps other runs of the program from changing one of our own folders for as long as it lives.
class FolderLock {
public:
    /// Creates the folder, for its owner alone, if it is not there. Throws Error if that fails.
    explicit FolderLock(const Path& folder);

private:
    Descriptor m_descriptor;
};

} // namespace tensorscope
