#pragma once

#include "model/io/descriptor.h"
#include "model/io/path.h"

#include <functional>

namespace tensorscope {

/// A hidden folder for unfinished files, which goes with this object. It is locked for as long as that lives, so one
/// that a killed program left behind can be told from one in use.
class StagingFolder {
public:
    /// Throws Error that names `shownAs`.
    StagingFolder(const Path& parent, const Path& shownAs);
    ~StagingFolder();
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;

    const Path& path() const { return m_path; }
    /// A name inside it that has not been given out before.
    Path nextName() { return m_path / std::to_string(m_namesGiven++); }

    /// Removes those in `parent` that nothing holds, unless one has a file that `mustStay` or an older file that was
    /// being replaced.
    static void removeAbandoned(const Path& parent, const std::function<bool(const Path&)>& mustStay);

private:
    Path m_path;
    Descriptor m_lock;
    std::uint64_t m_namesGiven = 0;
};

} // namespace tensorscope
