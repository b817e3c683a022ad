#include "model/formats/framing/record_file_list.h"

#include "model/formats/foreign_files.h"
#include "model/formats/framing/codec_detection.h"

#include "model/formats/array_record/riegeli.h"
#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

RecordFile openRecordFile(const Path& path, Survey& survey)
{
    const File& file = survey.open(path);
    if (riegeli::hasSignature(file))
        return {file};
    if (const std::optional<Codec> codec = detectCodec(file, survey.progress()))
        return {file, *codec};
    refuseForeignFile(file, survey.progress());
    return asRecordFile(file, survey.progress());
}

} // namespace

void addRecordFiles(const std::vector<Path>& paths, RecordSetInfo& info, Survey& survey)
{
    std::vector<std::variant<std::monostate, RecordFile, Error>> results(paths.size());
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
        try {
            results[i] = openRecordFile(paths[i], survey);
        } catch (const Error& error) {
            results[i] = error;
        }
    });
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (auto* file = std::get_if<RecordFile>(&results[i])) {
            info.files.push_back(std::move(*file));
        } else {
            info.otherInputs.push_back(paths[i]);
            info.problems.push_back(Problem::of(std::get<Error>(results[i]), paths[i]));
        }
    }
    if (info.files.empty())
        throw Error(std::get<Error>(results.front()));
}

} // namespace tensorscope
