#pragma once

#include "model/view/view.h"

namespace tensorscope {

/// The tensors that a view names, as it slices, transposes and renames them, before any filter.
struct ShapedTensors {
    TensorSetPtr stored;
    TensorSetPtr shaped;
    std::vector<TensorId> storedIds; ///< Of each shaped one, rising.
    std::vector<TensorId> order;     ///< Of the shaped ones, as they are listed while there is no sort.

    static ShapedTensors of(const TensorSetPtr& stored, const View& view, Progress& progress);
    /// The position of a stored tensor among the shaped ones, which must have it.
    TensorId shapedId(TensorId storedId) const
    {
        return std::ranges::lower_bound(storedIds, storedId) - storedIds.begin();
    }
    const std::string& storedName(TensorId id) const { return stored->tensor(storedIds[id]).name; }
};

} // namespace tensorscope
