#pragma once

#include "model/formats/framing/framed_record_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// The metadata that TensorFlow Datasets writes beside its shards.
class TfdsFolder {
public:
    /// Nothing if the folder has no readable dataset_info.json.
    static std::optional<TfdsFolder> read(const Path& folder, Survey& survey);

    /// Empty if the file's name fits no split.
    std::string splitOf(const Path& file) const;
    /// The splits that have records by the metadata, and no file in the folder.
    std::map<std::string, Problem> absentSplits(Survey& survey) const;
    /// Adds the description, the features' shapes, dtypes and labels, and the check of shard lengths.
    void describe(FramedFormat& format, Survey& survey) const;

private:
    struct Split {
        std::string name;
        std::vector<std::uint64_t> shardLengths;
    };

    const Split* find(const Path& file) const;

    Path m_folder;
    Json m_info;
    std::vector<Split> m_splits;
};

} // namespace tensorscope
