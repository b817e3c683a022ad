#include "model/formats/tfds/tfds_folder.h"

#include "model/data/text.h"
#include "model/formats/tfds/tfds_features.h"
#include "model/formats/tfrecord/shard_names.h"
#include "model/io/folder.h"
#include "model/io/text_file.h"

namespace tensorscope {

std::optional<TfdsFolder> TfdsFolder::read(const Path& folder)
{
    const Path path = folder / "dataset_info.json";
    if (!isFile(path))
        return std::nullopt;
    try {
        TfdsFolder tfds;
        tfds.m_folder = folder;
        tfds.m_info = parseJson(readText(path));
        for (const Json& split : tfds.m_info.at("splits")) {
            Split& added = tfds.m_splits.emplace_back(Split{split.at("name").get<std::string>()});
            for (const Json& length : split.value("shardLengths", Json::array()))
                added.shardLengths.push_back(tfdsInteger(length));
        }
        return tfds;
    } catch (const std::exception&) {
        return std::nullopt; // Other tools use the same file name. The shards open without it.
    }
}

std::string TfdsFolder::splitOf(const Path& file) const
{
    const Split* split = find(file);
    return split ? split->name : std::string();
}

const TfdsFolder::Split* TfdsFolder::find(const Path& file) const
{
    const std::string name = "-" + file.filename().string();
    const Split* longest = nullptr;
    for (const Split& split : m_splits) {
        if (name.find(fmt::format("-{}.", split.name)) != std::string::npos &&
            (!longest || split.name.size() > longest->name.size()))
            longest = &split;
    }
    return longest;
}

void TfdsFolder::describe(FramedFormat& format) const
{
    RecordSetInfo& info = format.info;
    info.format = "TFRecord (TFDS)";
    info.metadata["dataset_info"] = m_info;
    info.otherInputs.push_back(m_folder / "dataset_info.json");
    if (const Path path = m_folder / "features.json"; isFile(path)) {
        info.otherInputs.push_back(path);
        try {
            info.metadata["features"] = parseJson(readText(path));
            addTfdsHints(info.metadata["features"], m_folder, info);
        } catch (const std::exception& error) {
            info.warnings.push_back(fmt::format("{} is not used: {}", path.string(), reasonOf(error)));
        }
    }

    std::vector<std::pair<Path, std::optional<std::uint64_t>>> claims;
    for (const RecordFile& each : info.files) {
        const Path& path = each.file.path();
        const Split* split = find(path);
        const std::optional<ShardName> shard = parseShardName(path);
        const bool isClaimed =
            split && shard && shard->total == split->shardLengths.size() && shard->index < shard->total;
        claims.emplace_back(path, isClaimed ? std::optional(split->shardLengths[shard->index]) : std::nullopt);
    }
    format.checkCounts = [claims](std::span<const std::uint64_t> counts) {
        std::vector<Problem> problems;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const auto& [path, claim] = claims[i];
            if (claim && *claim != counts[i])
                problems.push_back({.file = path,
                                    .message = fmt::format("holds {}, but dataset_info.json says {}",
                                                           counted(counts[i], "record"), grouped(*claim))});
        }
        return problems;
    };
}

} // namespace tensorscope
