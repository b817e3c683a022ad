#include "model/formats/checkpoint/state_file.h"

#include "model/formats/messages/text_message.h"
#include "proto/checkpoint.pb.h"

namespace tensorscope {
namespace {

std::string saveNameOf(std::string path)
{
    path.erase(0, path.find_last_of("/\\") + 1);
    return path.substr(0, path.find("-???"));
}

} // namespace

StateFile StateFile::read(const Path& folder, Survey& survey)
{
    const Path path = folder / stateFileName;
    if (!survey.isFile(path))
        return {};
    tensorflow::CheckpointState state;
    try {
        readTextMessage(survey.open(path), state, survey.progress());
    } catch (const Error& error) {
        return {.warnings = {error.what()}};
    }
    const std::string& newest = state.model_checkpoint_path();
    if (newest.empty())
        return {};
    StateFile file;
    for (const std::string& save : state.all_model_checkpoint_paths()) {
        if (save != newest)
            file.saves.push_back(saveNameOf(save));
    }
    file.saves.push_back(saveNameOf(newest));

    const Store& store = storeOf(folder);
    const bool hasFolder = newest.find_first_of("/\\") != std::string::npos;
    if (hasFolder &&
        (newest.find('\\') != std::string::npos || store.realPath(folderOf(folder / newest)) != store.realPath(folder)))
        file.warnings.push_back(fmt::format(
            "{} has the stale path {}. TensorFlow would look there, not in this folder.", path.string(), newest));
    return file;
}

} // namespace tensorscope
