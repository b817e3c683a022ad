#pragma once

#include "model/query/filter/expression.h"
#include "model/query/filter/lexer.h"

namespace tensorscope {

struct ParsedFilter {
    Expression root;
    std::vector<std::string> columns;
    std::vector<std::size_t> columnPositions; ///< Where each is first named.
};

/// Throws FilterError.
ParsedFilter parseFilter(std::string_view text);

std::vector<std::string> filterFunctionNames();

} // namespace tensorscope
