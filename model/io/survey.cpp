#include "model/io/survey.h"
#include <fnmatch.h>

namespace tensorscope {
namespace {

/// The store is asked without the lock, since it may be slow.
template <typename Value, typename Ask>
const Value& remembered(std::map<std::string, Value>& known, const Path& path, std::mutex& mutex, Ask ask)
{
    std::unique_lock lock(mutex);
    if (const auto found = known.find(path.native()); found != known.end())
        return found->second;
    lock.unlock();
    Value value = ask();
    lock.lock();
    return known.try_emplace(path.native(), std::move(value)).first->second;
}

void addMatches(Survey& survey, const Path& folder, const Path& pattern, std::vector<Path>& matches)
{
    if (pattern.empty()) {
        matches.push_back(folder);
        return;
    }
    const Path first = *pattern.begin();
    Path rest;
    for (auto part = std::next(pattern.begin()); part != pattern.end(); ++part)
        rest /= *part;
    // The name of a real folder means just that folder, brackets and all.
    if (survey.mayExist(folder / first))
        return addMatches(survey, folder / first, rest, matches);
    const Path listed = folder.empty() ? "." : folder;
    if (!survey.isFolder(listed))
        return;
    std::vector<Entry> entries;
    try {
        entries = storeOf(listed).list(listed, survey.progress());
    } catch (const Error&) {
        matches.push_back(folder / pattern);
    }
    for (const Entry& entry : entries) {
        const Path name = entry.path.filename();
        const bool isOfRightKind = pattern.has_filename() || entry.kind == Entry::Kind::Folder;
        if (isOfRightKind && ::fnmatch(first.c_str(), name.c_str(), FNM_PERIOD) == 0)
            addMatches(survey, folder / name, rest, matches);
    }
}

} // namespace

Entry Survey::entryAt(const Path& path)
{
    return remembered(m_entries, path, m_mutex, [&] { return storeOf(path).entryAt(path, m_progress); });
}

const Listing& Survey::list(const Path& folder)
{
    return remembered(m_listings, folder, m_mutex, [&] {
        Listing listing;
        for (const Entry& entry : storeOf(folder).list(folder, m_progress)) {
            if (entry.path.filename().native().starts_with('.') || entry.kind == Entry::Kind::Missing ||
                entry.kind == Entry::Kind::Special)
                continue;
            (entry.kind == Entry::Kind::Folder ? listing.folders : listing.files).push_back(entry.path);
            const std::scoped_lock lock(m_mutex);
            m_entries.try_emplace(entry.path.native(), entry);
        }
        sortNaturally(listing.files);
        sortNaturally(listing.folders);
        return listing;
    });
}

const File& Survey::open(const Path& path)
{
    return remembered(m_files, path, m_mutex, [&] { return File(path, m_progress); });
}

std::vector<Path> Survey::filesIn(const Path& folder)
try {
    return list(folder).files;
} catch (const Error&) {
    return {};
}

std::optional<File> Survey::tryToOpen(const Path& path)
try {
    return isFile(path) ? std::optional(open(path)) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

std::vector<Path> Survey::match(const std::string& pattern)
{
    std::vector<Path> paths;
    addMatches(*this, {}, pattern, paths);
    sortNaturally(paths);
    return paths;
}

Listings Survey::listings()
{
    const std::scoped_lock lock(m_mutex);
    return m_listings;
}

} // namespace tensorscope
