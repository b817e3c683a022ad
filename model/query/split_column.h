#pragma once

#include "model/query/filter/filter.h"

namespace tensorscope {

/// Deals the cells of one column into several, named "0", "1" and so on, by which of the filters hold for their
/// records.
RecordSetPtr splitColumn(RecordSetPtr records, std::string column, std::vector<Filter> classes);

} // namespace tensorscope
