#pragma once

#include "model/io/file.h"

#include <google/protobuf/message.h>

namespace tensorscope {

/// Reads a file in protobuf's text format, passing over fields that `message` lacks. Throws Error with the line.
void readTextMessage(const File& file, google::protobuf::Message& message, const Progress& progress);

} // namespace tensorscope
