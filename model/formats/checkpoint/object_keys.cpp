#include "model/formats/checkpoint/object_keys.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace tensorscope {
namespace {

constexpr std::string_view attributeMarker = "/.ATTRIBUTES/";
constexpr std::string_view slotMarker = "/.OPTIMIZER_SLOT/";

} // namespace

bool isObjectKey(std::string_view key)
{
    return key.find(attributeMarker) != std::string_view::npos;
}

bool isSlotKey(std::string_view key)
{
    return key.find(slotMarker) != std::string_view::npos;
}

std::optional<ObjectPath> objectPathOf(std::string_view key)
{
    if (!isObjectKey(key) || isSlotKey(key))
        return std::nullopt;
    ObjectPath path = absl::StrSplit(std::string(key.substr(0, key.find(attributeMarker))), '/', absl::SkipEmpty());
    for (std::string& edge : path)
        edge = absl::StrReplaceAll(edge, {{"..", "."}, {".S", "/"}});
    return path;
}

std::string plainKey(std::string_view key)
{
    constexpr std::string_view valueSuffix = "/.ATTRIBUTES/VARIABLE_VALUE";
    if (key.ends_with(valueSuffix))
        key.remove_suffix(valueSuffix.size());
    if (key.find('.') == std::string_view::npos)
        return std::string(key);
    return absl::StrReplaceAll({key.data(), key.size()},
                               {{"/.ATTRIBUTES/", "/"}, {"/.OPTIMIZER_SLOT/", "/"}, {"..", "."}, {".S", "/"}});
}

} // namespace tensorscope
