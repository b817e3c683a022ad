#pragma once

#include "model/formats/stored/assembled_tensors.h"
#include "model/io/survey.h"

namespace tensorscope {

/// The index of a sharded model, as Hugging Face and Keras write it.
struct WeightMap {
    /// For each shard, the names that the index says are in it. All lie in the index's own folder.
    std::map<Path, std::vector<std::string>> shards;
    Json metadata = Json::object();

    /// These throw Error.
    static WeightMap read(const Path& index, Survey& survey);
    static WeightMap parse(std::string_view text, const Path& index);
};

/// Adds each shard by `addShard`, which throws Error for one that cannot be read. That, or one that is missing, becomes
/// a problem, and the names that it should hold are listed as lost.
void addShards(const WeightMap& map, AssembledTensors& tensors, Survey& survey,
               const std::function<void(const File&)>& addShard);

/// Lists as defective the names that the index has and their shards turned out to lack.
void addUnheldNames(const WeightMap& map, AssembledTensors& tensors);

} // namespace tensorscope
