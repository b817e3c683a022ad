#pragma once

#include "model/analysis/records/column_profile.h"
#include "model/query/filter/lexer.h"
#include "model/query/filter/parser.h"

namespace tensorscope {

/// Throws FilterError for a part that the types of the columns never allow, such as a number compared with a string,
/// since it would select nothing for a reason that has nothing to do with the values. A column that `types` lacks may
/// be of any.
void requireFittingTypes(const Expression& root, const ColumnTypes& types);

/// The type of a column that holds what the expression comes to.
DType resultTypeOf(const Expression& root, const ColumnTypes& types);

} // namespace tensorscope
