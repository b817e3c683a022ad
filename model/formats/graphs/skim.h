#pragma once

#include "model/data/problem.h"
#include "model/io/file.h"
#include <google/protobuf/message.h>

namespace tensorscope {

/// Parses a file that is one message, reading only the fields that `message` has. A field of the type Located is not
/// read but located, so gigabytes of weights cost nothing.
///
/// Damage costs the rest of the innermost message that it is in. The first is returned.
std::optional<Problem> skimMessage(const File& file, google::protobuf::Message& message, const Progress& progress);

/// All of a message that skimming has located. Throws Damage.
void readLocatedMessage(const File& file, std::uint64_t offset, std::uint64_t size, google::protobuf::Message& message,
                        const Progress& progress);

} // namespace tensorscope
