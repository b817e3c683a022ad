#include "model/formats/orbax/key_store.h"

#include "model/data/text.h"
#include <set>

namespace tensorscope {
namespace {

class FolderLister {
public:
    FolderLister(TensorSetInfo& info, Survey& survey) : m_info(info), m_survey(survey) {}

    void list(const Path& folder, const std::string& prefix, int depth)
    {
        if (depth > static_cast<int>(maxRank) || !m_visited.insert(storeOf(folder).realPath(folder)).second)
            return;
        std::vector<Entry> entries;
        try {
            entries = storeOf(folder).list(folder, m_survey.progress());
        } catch (const Error& error) {
            m_info.problems.push_back(Problem::of(error, folder));
        }
        for (const Entry& entry : entries) {
            const std::string key = prefix + entry.path.filename().string();
            if (entry.kind == Entry::Kind::Folder) {
                list(entry.path, key + "/", depth + 1);
                continue;
            }
            store[key] = {.path = entry.path,
                          .size = entry.size,
                          .defect = entry.kind == Entry::Kind::File ? "" : "its file cannot be read"};
            m_info.otherInputs.push_back(entry.path);
        }
    }

    KeyStore store;

private:
    TensorSetInfo& m_info;
    Survey& m_survey;
    std::set<Path> m_visited;
};

} // namespace

std::function<void(std::uint64_t, std::span<char>)> StoredValue::reader(const Progress& progress) const
{
    if (!defect.empty())
        throw Damage("{}", defect);
    return [this, &progress, opened = file](std::uint64_t from, std::span<char> out) mutable {
        if (from > size || out.size() > size - from)
            throw Damage("it is cut short");
        if (path.empty()) {
            bytes.copy(out.data(), out.size(), from);
            return;
        }
        try {
            if (!opened)
                opened.emplace(path, progress);
        } catch (const Error& error) {
            throw Damage("{}", error.what());
        }
        if (!file && opened->size() != size)
            throw Error(about(path), "has changed since it was opened.");
        opened->read(offset + from, out, progress);
    };
}

Buffer StoredValue::readAll(std::uint64_t limit, const Progress& progress) const
{
    const auto read = reader(progress);
    if (size > limit)
        throw PastLimit("it is past the limit of {}", humanSize(limit));
    Buffer all(size);
    read(0, {all.data(), all.size()});
    return all;
}

KeyStore listArrayFolders(const Path& folder, TensorSetInfo& info, Survey& survey)
{
    FolderLister lister(info, survey);
    lister.list(folder, "", 0);
    return std::move(lister.store);
}

bool isArrayMetadata(std::string_view key)
{
    const std::string_view name = key.substr(key.rfind('/') + 1);
    return name == ".zarray" || name == "zarr.json";
}

} // namespace tensorscope
