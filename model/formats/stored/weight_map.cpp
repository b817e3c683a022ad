#include "model/formats/stored/weight_map.h"

#include "model/formats/tfrecord/shard_names.h"
#include "model/io/text_file.h"

namespace tensorscope {

WeightMap WeightMap::read(const Path& index, Survey& survey)
{
    return parse(readText(survey.open(index), survey.progress()), index);
}

WeightMap WeightMap::parse(std::string_view text, const Path& index)
try {
    WeightMap map;
    const SortedJson json = parseJson<SortedJson>(text);
    for (const auto& [name, files] : json.at("weight_map").items()) {
        for (const SortedJson& file : files.is_array() ? files : SortedJson::array({files}))
            map.shards[folderOf(index) / Path(file.get<std::string>()).filename()].push_back(name);
    }
    if (json.contains("metadata") && json["metadata"].contains("total_size"))
        map.metadata["total_size"] = Json(json["metadata"]["total_size"]);
    return map;
} catch (const SortedJson::exception& error) {
    throw Error(about(index), "is not the index of a sharded set ({}).", reasonOf(error));
}

void addShards(const WeightMap& map, AssembledTensors& tensors, Survey& survey,
               const std::function<void(const File&)>& addShard)
{
    TensorSetInfo& info = tensors.draft();
    info.metadata.update(map.metadata);
    std::vector<Path> missing;
    for (const auto& [shard, names] : map.shards) {
        if (!survey.mayExist(shard))
            missing.push_back(shard);
    }
    const std::size_t ofMissing = info.problems.size();
    if (!missing.empty())
        info.problems.push_back(missingShardsProblem(missing, map.shards.size() - missing.size(), map.shards.size()));
    for (const auto& [shard, names] : map.shards) {
        std::size_t problem = ofMissing;
        try {
            if (survey.mayExist(shard)) {
                info.otherInputs.push_back(shard);
                addShard(survey.open(shard));
                continue;
            }
        } catch (const Error& error) {
            problem = info.problems.size();
            info.problems.push_back(Problem::of(error, shard));
        }
        for (const std::string& name : names) {
            if (!tensors.has(name))
                tensors.addLost(name, problem);
        }
    }
}

void addUnheldNames(const WeightMap& map, AssembledTensors& tensors)
{
    for (const auto& [shard, names] : map.shards) {
        for (const std::string& name : names) {
            if (!tensors.has(name))
                tensors.addDefective({.name = name, .shape = {0}},
                                     "the index lists it in this shard, which does not hold it", shard);
        }
    }
}

} // namespace tensorscope
