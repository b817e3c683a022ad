#include "model/formats/id_names/id_names.h"

#include "model/formats/id_names/name_lines.h"
#include "model/formats/messages/text_message.h"
#include "model/io/error.h"
#include "model/io/text_file.h"
#include "proto/label_map.pb.h"

#include "model/formats/gguf/gguf_header.h"
#include "model/formats/id_names/piece_model.h"
#include "model/formats/id_names/token_rewrites.h"
#include "model/formats/id_names/tokenizer_decoder.h"
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

void readLabelMap(const File& file, IdNames& ids, const Progress& progress)
{
    object_detection::protos::StringIntLabelMap map;
    readTextMessage(file, map, progress);
    for (const auto& item : map.item())
        ids.names[item.id()] = item.has_display_name() ? item.display_name() : item.name();
}

/// A name, [token, score], [synset, name] or {"name": ...}.
std::string nameIn(const SortedJson& value)
{
    if (value.is_object())
        return value.at("name").get<std::string>();
    if (!value.is_array())
        return value.get<std::string>();
    return (value.size() == 2 && value[1].is_string() ? value[1] : value.at(0)).get<std::string>();
}

/// {name: id}, {id: name}, or a list whose items may state their ids.
void addJsonNames(const SortedJson& names, IdNames& ids)
{
    std::int64_t position = 0;
    for (const auto& [key, value] : names.items()) {
        std::int64_t id = position++;
        if (names.is_object() && (value.is_number() || !absl::SimpleAtoi(key, &id))) {
            ids.names[wholeNumber(value)] = key;
            continue;
        }
        ids.names[value.is_object() && value.contains("id") ? wholeNumber(value["id"]) : id] = nameIn(value);
    }
}

std::optional<TokenRules> readTokenizer(const Path& path, const SortedJson& json, IdNames& ids)
try {
    addJsonNames(json["model"].at("vocab"), ids);
    const SortedJson normalizer =
        ids.use == IdNames::Use::Vocabulary ? json.value("normalizer", SortedJson()) : SortedJson();
    for (const SortedJson& added : json.value("added_tokens", SortedJson()))
        ids.names[wholeNumber(added.at("id"))] = textOfAddedToken(added, normalizer);
    if (!json.contains("decoder") || ids.use != IdNames::Use::Vocabulary)
        return std::nullopt;
    return rulesOfDecoder(json["decoder"]);
} catch (const Error& error) {
    throw Error(about(path), "{}", error.reason());
}

std::optional<TokenRules> readJsonNames(const Path& path, const std::string& text, IdNames& ids)
try {
    const SortedJson json = parseJson<SortedJson>(text);
    const auto has = [&json](const char* key) {
        return json.is_object() && json.contains(key) && json[key].is_structured();
    };
    if (has("model"))
        return readTokenizer(path, json, ids);
    if (has("id2label")) // A model's config.json.
        addJsonNames(json["id2label"], ids);
    else if (has("categories")) // COCO's annotations.
        addJsonNames(json["categories"], ids);
    else
        addJsonNames(json, ids);
    return std::nullopt;
} catch (const SortedJson::exception& error) {
    throw Error("{}: is not a vocab.json, a tokenizer.json or JSON that pairs names with ids: {}", path.string(),
                reasonOf(error));
}

/// Files that look like lists of names, and would give wrong ones.
void refuseOtherKinds(const Path& path, std::string_view start)
{
    const auto kinds = std::to_array<std::pair<const char*, std::string_view>>({
        {R"(^#version: 0\.\d)", "a list of merges, not of tokens. Use the vocab.json or the tokenizer.json beside it"},
        {R"(^IQ== 0\s|^AA== 0\s)", "a tiktoken file, which is not read. Use the model's tokenizer.json"},
        {R"(^\s*(\{\s*(\d+\s*:|')|\[\s*'))", "Python, not JSON. Write it with json.dump"},
        {R"((?m)^names:\s*(\[|-\s))", "YAML, which is not read. Save its names one to a line"},
    });
    RE2::Options options(RE2::Latin1);
    options.set_dot_nl(true);
    for (const auto& [pattern, explanation] : kinds) {
        if (RE2::PartialMatch(start, RE2(pattern, options)))
            throw Error("{}: is {}.", path.string(), explanation);
    }
}

void readTokensOfGguf(const File& file, IdNames& ids, const Progress& progress)
{
    for (std::string& token : GgufHeader::read(file, progress).tokens)
        ids.names.emplace(ids.names.size(), std::move(token));
    if (ids.names.empty())
        throw Error(about(file.path()), "holds no vocabulary. Of a split model, the first part does.");
}

/// Gives the rules for joining the names as tokens, if the file has any.
std::optional<TokenRules> readAnyNames(const File& file, IdNames& ids, const Progress& progress)
{
    static const RE2 labelMap(R"(^(\s*#.*\n)*\s*item\s*:?\s*[{<])");
    static const RE2 json(R"(^\s*(\{\s*"[^\n]*"\s*:|\[\s*(["\[{][^\n]*["\]},]|\{)\s*(\n|$)))");
    if (startsAsPieceModel(file.head()))
        return readPieceModel(file, ids, progress);
    if (startsAsGguf(file)) {
        readTokensOfGguf(file, ids, progress);
        return std::nullopt;
    }

    const Path& path = file.path();
    refuseOtherKinds(path, file.head());
    const std::string text = readText(file, progress);
    refuseOtherKinds(path, std::string_view(text).substr(0, KiB));
    const std::string suffix = absl::AsciiStrToLower(path.extension().string());
    if (suffix == ".pbtxt" || RE2::PartialMatch(text, labelMap))
        readLabelMap(file, ids, progress);
    else if (suffix == ".json" || RE2::PartialMatch(text, json))
        return readJsonNames(path, text, ids);
    else
        readNameLines(path, text, ids);
    return std::nullopt;
}

void addSpelling(const Path& path, const std::optional<TokenRules>& stated, IdNames& ids)
try {
    ids.spelling = std::make_shared<const TokenSpelling>(ids, stated ? *stated : guessTokenRules(ids));
} catch (const Error& error) {
    throw Error(about(path), "{}", error.reason());
}

} // namespace

std::shared_ptr<const IdNames> readIdNames(const Path& path, IdNames::Use use, const Progress& progress)
{
    auto ids = std::make_shared<IdNames>(IdNames{.use = use});
    const std::optional<TokenRules> rules = readAnyNames(File(path, progress), *ids, progress);
    if (ids->names.empty())
        throw Error("{}: holds no names.", path.string());
    if (use == IdNames::Use::Vocabulary)
        addSpelling(path, rules, *ids);
    return ids;
}

} // namespace tensorscope
