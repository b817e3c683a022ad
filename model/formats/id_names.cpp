#include "model/formats/id_names.h"

#include "model/formats/messages/text_message.h"
#include "model/io/text_file.h"
#include "proto/label_map.pb.h"

#include <absl/strings/ascii.h>

namespace tensorscope {
namespace {

void readLabelMap(const Path& path, IdNames& ids)
{
    object_detection::protos::StringIntLabelMap map;
    readTextMessage(path, map);
    for (const auto& item : map.item())
        ids.names[item.id()] = item.has_display_name() ? item.display_name() : item.name();
}

/// Either {token: id}, or a list whose items are tokens or [token, score].
void addTokens(const SortedJson& tokens, IdNames& ids)
{
    std::int64_t position = 0;
    for (const auto& [key, value] : tokens.items()) {
        if (tokens.is_object())
            ids.names[wholeNumber(value)] = key;
        else
            ids.names[position++] = (value.is_array() ? value.at(0) : value).get<std::string>();
    }
}

void readJsonNames(const Path& path, IdNames& ids)
try {
    const SortedJson json = parseJson<SortedJson>(readText(path));
    const bool isTokenizer = json.is_object() && json.contains("model") && json["model"].is_object();
    addTokens(isTokenizer ? json["model"].at("vocab") : json, ids);
    for (const SortedJson& added : isTokenizer ? json.value("added_tokens", SortedJson()) : SortedJson())
        ids.names[wholeNumber(added.at("id"))] = added.at("content").get<std::string>();
} catch (const SortedJson::exception& error) {
    throw Error("{}: is not a vocab.json or a tokenizer.json: {}", path.string(), reasonOf(error));
}

void readNamesByLine(const Path& path, IdNames& ids)
{
    // A blank line is a token of a vocabulary, and skipping it would shift every later id. In labels it is nothing.
    std::int64_t id = 0;
    for (const std::string& line : readLines(path)) {
        if (ids.use == IdNames::Use::Vocabulary)
            ids.names[id++] = line.substr(0, line.find('\t', 1));
        else if (const absl::string_view label = absl::StripAsciiWhitespace(line); !label.empty())
            ids.names[id++] = std::string(label);
    }
}

} // namespace

std::shared_ptr<const IdNames> readIdNames(const Path& path, IdNames::Use use)
{
    auto ids = std::make_shared<IdNames>(IdNames{.use = use});
    const std::string suffix = absl::AsciiStrToLower(path.extension().string());
    if (suffix == ".pbtxt" || suffix == ".txtpb" || suffix == ".textproto")
        readLabelMap(path, *ids);
    else if (suffix == ".json")
        readJsonNames(path, *ids);
    else
        readNamesByLine(path, *ids);
    if (ids->names.empty())
        throw Error("{}: holds no names.", path.string());
    const auto anyStartsWith = [&ids](std::string_view mark) {
        return std::ranges::any_of(
            ids->names, [mark](const auto& entry) { return entry.second.starts_with(mark) && entry.second != mark; });
    };
    if (anyStartsWith("▁"))
        ids->spelling = IdNames::Spelling::MarkedSpaces;
    else if (anyStartsWith("Ġ"))
        ids->spelling = IdNames::Spelling::Bytes;
    return ids;
}

} // namespace tensorscope
