#include "model/formats/recognisers.h"

#include "model/formats/checkpoint/checkpoint_source.h"
#include "model/formats/data_service/journal.h"
#include "model/formats/events/event_log.h"
#include "model/formats/model_files.h"
#include "model/formats/numpy/numpy_files.h"
#include "model/formats/orbax/orbax_checkpoint.h"
#include "model/formats/safetensors/safetensors.h"
#include "model/formats/snapshot/snapshot_source.h"
#include "model/formats/tfrecord/record_source.h"

namespace tensorscope {
namespace {

/// Plain records come late, since several other formats are made of them.
constexpr std::array recognisers = {
    Recogniser{recogniseSnapshot},
    Recogniser{recogniseJournal},
    Recogniser{recogniseOrbax},
    Recogniser{recogniseCheckpoint, checkpointsAmong},
    Recogniser{recogniseSafetensors, safetensorsAmong},
    Recogniser{recogniseNumpy, numpyAmong},
    Recogniser{recogniseModelFile, modelFilesAmong},
    Recogniser{recogniseEventFile, eventFilesAmong},
    Recogniser{recogniseRecordFile, recordFilesAmong},
    Recogniser{recogniseRuinedModelFile},
};

} // namespace

std::optional<Source> recogniseWhole(const Path& path, Survey& survey)
{
    for (const Recogniser& recogniser : recognisers) {
        if (std::optional<Source> source = recogniser.whole(path, survey))
            return source;
    }
    return std::nullopt;
}

std::vector<Source> recogniseAmong(const Path& folder, std::vector<Path>& files, Survey& survey)
{
    std::vector<Source> found;
    for (const Recogniser& recogniser : recognisers) {
        if (recogniser.among && !files.empty())
            std::ranges::move(recogniser.among(folder, files, survey), std::back_inserter(found));
    }
    return found;
}

bool isPoolable(const Source& source)
{
    return source.kind != Source::Kind::Log && !source.files.empty();
}

std::vector<Path> filesOf(const std::vector<Source>& sources)
{
    std::vector<Path> files;
    for (const Source& source : sources)
        files.insert(files.end(), source.files.begin(), source.files.end());
    return files;
}

} // namespace tensorscope
