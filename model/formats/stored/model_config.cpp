#include "model/formats/stored/model_config.h"

#include "model/io/path.h"
#include "model/io/text_file.h"

namespace tensorscope {

void addModelConfig(TensorSetInfo& info, Survey& survey)
{
    const Path path = folderOf(info.path) / "config.json";
    const std::optional<File> file = survey.tryToOpen(path);
    if (!file || file->size() > 16 * MiB)
        return;
    info.otherInputs.push_back(path);
    try {
        const std::string text = readText(*file, survey.progress());
        info.config = text; // Python also writes Infinity, which is no JSON but still worth reading.
        info.config = parseJson(text);
    } catch (const Json::exception&) {
        return;
    } catch (const Error& error) {
        info.warnings.emplace_back(error.what());
    }
}

} // namespace tensorscope
