#include "model/formats/snapshot/snapshot_source.h"

#include "model/formats/snapshot/snapshot.h"
#include "model/io/path.h"

namespace tensorscope {

std::optional<Source> recogniseSnapshot(const Path& path, Survey& survey)
{
    const std::string name = path.filename();
    const bool isData = path.extension() == ".snapshot" || name.starts_with("chunk_") || name.ends_with(".shard");
    if (!survey.mayExist(path) ||
        !(survey.isFolder(path) || isData || name == snapshotMetadataName || name == snapshotSpecName))
        return std::nullopt;

    // A data file lies up to three levels down: the run's folder, a shard's folder and the file.
    Path folder = survey.isFolder(path) ? path : folderOf(path);
    std::string run;
    for (int level = 0; isData && level < 2 && !survey.isFile(folder / snapshotMetadataName); ++level) {
        run = displayName(folder);
        folder = fullPath(folder).parent_path();
    }
    if (!survey.isFile(folder / snapshotMetadataName))
        return std::nullopt;
    Source source = simpleSource(Source::Kind::Records, folder,
                                 [run](const Path& root, Survey& later) { return openSnapshot(root, run, later); });
    source.paths = {path};
    return source;
}

} // namespace tensorscope
