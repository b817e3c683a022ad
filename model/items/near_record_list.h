#pragma once

#include "model/analysis/relations/near_records.h"
#include "model/items/list_model.h"

namespace tensorscope {

/// A row for the record itself and one for each neighbour, with the short values that tell what they are. Its items are
/// their numbers.
ListContent nearRecordList(const IndexedRecordSet& records, RecordNumber subject,
                           const std::vector<Neighbour>& neighbours, Progress& progress);

} // namespace tensorscope
