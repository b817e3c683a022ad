#pragma once

#include "model/view/view.h"

namespace tensorscope {

/// What a window has open.
struct OpenSources {
    std::vector<std::vector<Path>> roots; ///< Each is the paths that were opened together.
    std::size_t current = 0;

    bool operator==(const OpenSources&) const = default;
};

/// What the window keeps from one run to the next: a file for each source, so that damage to one costs no other.
///
/// Any number of windows may use one folder. A file that cannot be read is never changed: a new one is started beside
/// it, and until then each reading adds a line about it to `warnings`. Writing throws Error, and leaves what was there.
class RememberedState {
public:
    using Warnings = std::vector<std::string>;

    explicit RememberedState(Path folder) : m_folder(std::move(folder)) {}
    static Path usualFolder();

    /// How the source that `address` names was last seen, under that address.
    std::optional<View> recall(const View& address, Warnings& warnings) const;
    /// Stores just the fields in which the two differ, so that another window's changes to the rest are kept.
    void remember(const View& before, const View& after) const;

    /// The address of the source that was last on screen among those that some paths open.
    std::optional<View> lastSeenIn(const std::vector<Path>& root, Warnings& warnings) const;
    void noteSeen(const std::vector<Path>& root, const View& address) const;

    OpenSources openSources(Warnings& warnings) const;
    void noteOpenSources(const OpenSources& sources) const;

private:
    Path m_folder;
};

} // namespace tensorscope
