#pragma once

#include "model/io/staging_folder.h"

namespace tensorscope {

/// A private folder in the system's temporary one, which goes with this object.
class TemporaryFolder {
public:
    /// Throws Error.
    TemporaryFolder();

    const Path& path() const { return m_folder.path(); }
    /// Of all the files in and below it.
    std::uint64_t bytes() const;

private:
    StagingFolder m_folder;
};

} // namespace tensorscope
