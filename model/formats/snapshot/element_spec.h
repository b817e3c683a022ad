#pragma once

#include "model/data/dtype.h"
#include "proto/structure.pb.h"

#include <vector>

namespace tensorscope {

/// One stored tensor of an element.
struct Component {
    std::string name;
    DType dtype = DType::Variant;     ///< As it is stored: ragged, sparse and optional ones are variants.
    DType valueType = DType::Untyped; ///< What a ragged or sparse one holds, for when it holds nothing.
    std::vector<Component> inner;     ///< Of an optional.
};

/// The components in the order in which they are stored, named by their paths in the structure.
std::vector<Component> componentsOf(const tensorflow::StructuredValue& spec);

/// The spec as the Python expression that builds it.
std::string specAsPython(const tensorflow::StructuredValue& spec);

} // namespace tensorscope
