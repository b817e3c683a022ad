#pragma once

#include "model/data/problem.h"
#include "model/io/survey.h"

#include <vector>

/// What the names of record files say: shards and splits.
namespace tensorscope {

/// The parts of "train-00002-of-00004.tfrecord".
struct ShardName {
    std::string before;
    std::uint64_t index = 0;
    std::uint64_t total = 0;
    std::string after; ///< From "-of-" on.
    std::size_t digits = 5;

    Path withIndex(std::uint64_t other) const;
};

std::optional<ShardName> parseShardName(const Path& path);

/// The files that exist of "name@4"; none if the argument is not of that form.
std::vector<Path> expandShardCount(const std::string& argument, Survey& survey);

/// One problem for each set of shards that these files' names promise and that is not all there.
std::vector<Problem> missingShards(const std::vector<Path>& files, Survey& survey);
/// `missing` are the first few of those that are not among the `present`.
Problem missingShardsProblem(std::span<const Path> missing, std::uint64_t present, std::uint64_t total);
inline constexpr std::size_t namedMissingShards = 3;

/// The word in a file's or folder's name that names a split, or an empty string.
std::string splitNamedBy(std::string_view name);

/// One spelling for "val", "valid" and "validation".
std::string commonSplitName(const std::string& split);

} // namespace tensorscope
