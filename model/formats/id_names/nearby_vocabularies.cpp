#include "model/formats/id_names/nearby_vocabularies.h"

#include "model/formats/id_names/id_names.h"
#include "model/formats/id_names/piece_model.h"
#include "model/io/survey.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::size_t mostVocabularies = 4;

/// Much else is called .model.
bool isPieceModel(const Path& path, Survey& survey)
{
    const bool isNamedSo = path.extension() == ".model" || path.extension() == ".spm";
    const std::optional<File> file = isNamedSo ? survey.tryToOpen(path) : std::nullopt;
    return file && startsAsPieceModel(file->head());
}

void addVocabulariesIn(const Path& folder, Survey& survey, std::vector<NearbyVocabulary>& found)
{
    static const RE2 plainList(R"((?i)(.*[._-])?vocab(ulary)?([._-].*)?\.(txt|json)|.*\.vocab)", RE2::Latin1);
    const auto addWhere = [&](const auto& suits) {
        for (const Path& path : survey.filesIn(folder)) {
            try {
                if (found.size() < mostVocabularies && suits(path))
                    found.push_back({path, readIdNames(path, IdNames::Use::Vocabulary, survey.progress())});
            } catch (const Error&) {
                continue; // Nobody asked for this file.
            }
        }
    };
    const std::size_t before = found.size();
    addWhere([](const Path& path) { return path.filename().native().ends_with("tokenizer.json"); });
    addWhere([&survey](const Path& path) { return isPieceModel(path, survey); });
    if (found.size() == before) // Beside those, a list has the same tokens without their rules.
        addWhere([](const Path& path) { return RE2::FullMatch(path.filename().native(), plainList); });
}

std::vector<Path> foldersOfVocabularies(const Path& parent, Survey& survey)
try {
    static const RE2 name("(?i)vocab|tokeni[sz]er|sentencepiece|^spm|^assets$", RE2::Latin1);
    std::vector<Path> folders = survey.list(parent).folders;
    std::erase_if(folders, [](const Path& folder) { return !RE2::PartialMatch(folder.filename().native(), name); });
    return folders;
} catch (const Error&) {
    return {};
}

} // namespace

std::vector<NearbyVocabulary> vocabulariesIn(const Path& folder, const Progress& progress)
{
    Survey survey(progress);
    std::vector<NearbyVocabulary> found;
    addVocabulariesIn(folder, survey, found);
    return found;
}

std::vector<NearbyVocabulary> vocabulariesAround(const Path& folder, const Progress& progress)
{
    Survey survey(progress);
    std::vector<NearbyVocabulary> found;
    std::set<Path> seen;
    for (const Path& parent : {fullPath(folder), fullPath(folder).parent_path()}) {
        std::vector<Path> folders = foldersOfVocabularies(parent, survey);
        folders.insert(folders.begin(), parent);
        for (const Path& each : folders) {
            if (seen.insert(each).second)
                addVocabulariesIn(each, survey, found);
        }
    }
    return found;
}

} // namespace tensorscope
