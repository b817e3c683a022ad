#pragma once

#include "model/io/path.h"

#include <string_view>

namespace tensorscope {

Path moduleFolder();

/// Loads one of the libraries under modules/, and returns its table of functions. Throws Error if it is not there.
const void* loadModuleTable(std::string_view name);

/// What few commands need is loaded on first use, so that the others start quickly. Thread-safe.
template <typename Table>
const Table& moduleTable()
{
    static const auto* const table = static_cast<const Table*>(loadModuleTable(Table::moduleName));
    return *table;
}

} // namespace tensorscope
