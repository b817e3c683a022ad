#pragma once

#include "model/view/view_fields.h"

namespace tensorscope {

/// Throws Error if the view has an option that is for the other kind of data.
void requireSuitedOptions(const DataSet& data, const View& view);

/// Throws the Error that showing `data` through `view` would, without selecting anything.
void requireFit(const DataSet& data, const View& view, Progress& progress);

struct FittedView {
    View view;
    /// For each value that was dropped: what it was, and why.
    std::vector<std::string> dropped;
};

/// Keeps as much of a view as fits data that may have changed since the view was made.
FittedView fitView(const DataSet& data, const View& view, Progress& progress);

/// Whether a file of names or types cannot be read in a way that may pass, as on a share that is not mounted. A file
/// that is merely gone from its folder does not count.
bool needsFileOutOfReach(const View& view, const Progress& progress);

} // namespace tensorscope
