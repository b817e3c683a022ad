#pragma once

#include "model/items/list_model.h"
#include "model/query/questions.h"

namespace tensorscope {

/// The keys, the records, their share, and the mean of each column.
ListContent groupList(const std::shared_ptr<const GroupedRecords>& result);
ListContent rankingList(const std::shared_ptr<const Ranking>& ranking);

} // namespace tensorscope
