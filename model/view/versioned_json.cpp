#include "model/view/versioned_json.h"

#include "model/data/text.h"
#include "model/io/text_file.h"

namespace tensorscope {
namespace {

constexpr std::uint64_t largestJsonFile = 64 * MiB;

/// More would take long to read, as keys that keep their order are found by searching.
constexpr std::size_t mostMembers = 1000;

bool hasFewMembers(const SortedJson& json)
{
    if (json.is_object() && json.size() > mostMembers)
        return false;
    return !json.is_structured() || std::ranges::all_of(json, hasFewMembers);
}

} // namespace

std::string JsonFormat::textOf(const Json& members) const
{
    Json json = {{"version", version}};
    json.update(members);
    std::string text = json.dump(2) + '\n';
    if (text.size() > largestJsonFile)
        throw Error("This {} is past the limit of 64 MiB.", noun);
    return text;
}

Json JsonFormat::read(const Path& file, const Progress& progress) const
{
    const File stored(file, progress);
    if (stored.size() > largestJsonFile)
        throw Error(about(file), "is {}, past the limit of 64 MiB for a {}.", humanSize(stored.size()), noun);
    SortedJson json;
    try {
        json = parseJson<SortedJson>(readText(stored, progress));
    } catch (const SortedJson::exception& error) {
        throw Error(about(file), "is not a {}, since it is not JSON: {}", noun, reasonOf(error));
    }
    if (!json.is_object() || !json.value("version", SortedJson()).is_number_unsigned() || json["version"] == 0)
        throw Error(about(file), "is not a {}: it has no \"version\" that is a whole number from 1.", noun);
    if (json["version"] > version)
        throw Error(about(file), "is a {} of version {}, from a later Tensorscope. This one reads version {}.", noun,
                    json["version"].dump(), version);
    if (!hasFewMembers(json))
        throw Error(about(file), "is not a {}: it has an object with more than {} keys.", noun, grouped(mostMembers));
    json.erase("version");
    return json;
}

} // namespace tensorscope
