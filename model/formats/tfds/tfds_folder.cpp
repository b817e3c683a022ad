#include "model/formats/tfds/tfds_folder.h"

#include "model/data/text.h"
#include "model/formats/tfds/tfds_features.h"
#include "model/formats/tfrecord/shard_names.h"
#include "model/io/path.h"
#include "model/io/text_file.h"

#include <numeric>

namespace tensorscope {

std::optional<TfdsFolder> TfdsFolder::read(const Path& folder, Survey& survey)
{
    const Path path = folder / "dataset_info.json";
    if (!survey.isFile(path))
        return std::nullopt;
    try {
        TfdsFolder tfds;
        tfds.m_folder = folder;
        tfds.m_info = parseJson(readText(survey.open(path), survey.progress()));
        for (const Json& split : tfds.m_info.at("splits")) {
            Split& added = tfds.m_splits.emplace_back(Split{split.at("name").get<std::string>()});
            for (const Json& length : split.value("shardLengths", Json::array()))
                added.shardLengths.push_back(tfdsInteger(length));
        }
        return tfds;
    } catch (const Cancelled&) {
        throw;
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

std::map<std::string, Problem> TfdsFolder::absentSplits(Survey& survey) const
{
    std::set<const Split*> present;
    for (const Path& file : survey.filesIn(m_folder))
        present.insert(find(file));
    present.erase(nullptr);
    std::map<std::string, Problem> absent;
    if (present.empty())
        return absent; // The files are named in some other way.
    for (const Split& split : m_splits) {
        const std::uint64_t records = std::reduce(split.shardLengths.begin(), split.shardLengths.end());
        if (records > 0 && !present.contains(&split))
            absent[split.name] = {.file = m_folder / "dataset_info.json",
                                  .message = fmt::format("lists the split {}, with {} in {}, and none of it is here",
                                                         split.name, counted(records, "record"),
                                                         counted(split.shardLengths.size(), "shard"))};
    }
    return absent;
}

void TfdsFolder::describe(FramedFormat& format, Survey& survey) const
{
    RecordSetInfo& info = format.info;
    info.format += " (TFDS)";
    info.metadata["dataset_info"] = m_info;
    info.otherInputs.push_back(m_folder / "dataset_info.json");
    if (const Path path = m_folder / "features.json"; survey.isFile(path)) {
        info.otherInputs.push_back(path);
        try {
            info.metadata["features"] = parseJson(readText(survey.open(path), survey.progress()));
            addTfdsHints(info.metadata["features"], m_folder, info, survey);
        } catch (const Cancelled&) {
            throw;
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
