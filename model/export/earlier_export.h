#pragma once

#include "model/io/survey.h"

#include <vector>

namespace tensorscope {

/// What an earlier export under the same name left, which would pass for a part of a new one.

/// A name around the place of its shard's number: "kept" and ".tfrecord".
struct ShardStem {
    Path before;
    std::string after;

    static ShardStem ofRecordFile(const Path& output);
    Path pathOf(std::uint32_t shard, std::uint32_t count) const;
    /// The shards that are there, whatever their count.
    std::vector<Path> existingShards(const Progress& progress) const;
};

inline constexpr std::string_view folderIndexName = "index.csv";
/// Ends the name of a column of the index that holds the user's text, not the names of files.
inline constexpr std::string_view textColumnMark = " (text)";

/// How the name of each file of this record starts, in a folder of files.
std::string fileNameStart(std::uint64_t record);
/// The files in `folder` that its index lists.
std::vector<Path> filesListedByIndex(const Path& folder, const Progress& progress);

} // namespace tensorscope
