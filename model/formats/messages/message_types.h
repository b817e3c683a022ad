#pragma once

#include "model/formats/source.h"

#include <google/protobuf/message.h>

namespace tensorscope {

/// An empty message of the type that `as` names, which keeps the user's definitions alive. Throws Error.
std::shared_ptr<const google::protobuf::Message> findMessageType(const DecodeAs& as, Survey& survey);

/// The full names of the messages in the user's definitions, or of the built-in ones if there are none.
std::vector<std::string> messageTypeNames(const std::vector<Path>& definitions, Survey& survey);

} // namespace tensorscope
