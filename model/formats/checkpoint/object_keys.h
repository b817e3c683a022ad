#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tensorscope {

/// The keys of an object-based checkpoint: PATH/.ATTRIBUTES/NAME.

/// The edges from the root of the object graph to an object.
using ObjectPath = std::vector<std::string>;

bool isObjectKey(std::string_view key);
/// The key of an optimizer's slot is made of two paths: its variable's and the optimizer's.
bool isSlotKey(std::string_view key);
/// Nothing for a slot's key, or for one that is not an object's.
std::optional<ObjectPath> objectPathOf(std::string_view key);
/// The key without its escapes and markers.
std::string plainKey(std::string_view key);

} // namespace tensorscope
