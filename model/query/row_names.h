#pragma once

#include "model/view/view.h"

namespace tensorscope {

/// The tokens that the rows of an embedding stand for.
struct RowNames {
    std::shared_ptr<const IdNames> names; ///< Null if there are none.
    Path path;

    /// The row of a token, also if that has a mark for the space before it.
    std::optional<std::int64_t> rowOf(const std::string& token) const;
};

/// From the view's vocabulary for this tensor, else from one beside the model that fits its rows. Throws Error only for
/// the view's.
RowNames rowNamesOf(const TensorSetInfo& tensors, TensorId id, const View& view, const Progress& progress);

} // namespace tensorscope
