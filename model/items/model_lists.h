#pragma once

#include "model/analysis/layers/change_overview.h"
#include "model/analysis/logs/trials.h"
#include "model/analysis/matrices/neighbours.h"
#include "model/items/list_model.h"
#include "model/loader/tensors/folding_result.h"

namespace tensorscope {

/// tensorList() with a row for each family, below which only the `unfolded` ones list their tensors. The item of a
/// family is its position, counted on from the number of tensors.
ListContent foldedTensorList(const TensorSetPtr& tensors,
                             const std::shared_ptr<const FiguresResult::Statistics>& statistics,
                             const std::shared_ptr<const Folding>& folding, const std::set<std::string>& unfolded);

ListContent scopeChangeList(const std::vector<ScopeChange>& scopes);
/// `names` may be null.
ListContent neighbourList(const std::vector<Neighbour>& neighbours, const std::shared_ptr<const IdNames>& names);
ListContent trialList(const std::shared_ptr<const Trials>& trials);

} // namespace tensorscope
