#pragma once

#include "model/data/json.h"

#include <google/protobuf/message.h>

namespace tensorscope {

/// Protobuf's JSON, with what that would hide made plain: messages inside bytes fields, defaults that have a
/// meaning, and fields that our definitions lack.
Json messageJson(const google::protobuf::Message& message);

/// "infinite", "unknown" or the number.
std::string cardinalityText(std::int64_t cardinality);

} // namespace tensorscope
