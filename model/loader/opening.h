#pragma once

#include "model/loader/memory.h"
#include "model/loader/tensors/shaped_tensors.h"
#include "model/view/view_arguments.h"

namespace tensorscope {

/// The two steps of opening something. Both run on another thread.

/// What the user's paths have turned out to be.
struct Recognised {
    std::vector<Path> root;
    Source source;
    /// The address of the one thing in `source` that the paths, the options or a view file name, if they do.
    std::optional<View> named;
    /// Set if the paths were a view file: its view, with the options on top.
    std::optional<View> saved;
    std::optional<View> lastSeen;
    std::vector<std::string> warnings;
};

/// `paths` may be relative. Throws Error.
Recognised recogniseForWindow(const std::vector<Path>& paths, const GivenOptions& options, const Memory::Reader& memory,
                              const Progress& progress);

/// Which view a source is to be opened with: the first of these that there is, then changed.
struct ViewChoice {
    std::optional<View> given;
    /// Next comes the one that is remembered, and then these.
    std::optional<View> inherited;
    std::optional<View> inheritedFrom; ///< The address of a source whose remembered view will do.
    std::function<void(View&)> change; ///< It must own what it uses.
};

struct Opened {
    DataSet data;
    View view;
    std::optional<View> remembered;
    std::optional<View> toRemember; ///< Set if `view` lacks something only because a file is out of reach.
    std::optional<ShapedTensors> tensors;
    std::vector<std::string> warnings;
    std::vector<std::string> dropped;
};

/// Throws Error. Whether a view of records fits them is left to their session, since finding out may take long.
Opened openForWindow(const Source& source, const ViewChoice& choice, const Memory::Reader& memory, Progress& progress);

} // namespace tensorscope
