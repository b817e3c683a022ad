#include "model/loader/change_watcher.h"

#include "model/formats/file_names.h"
#include "model/io/path.h"
#include "model/io/survey.h"
#include "model/loader/qt_text.h"
#include "model/view/view_file.h"

namespace tensorscope {

namespace {

/// A folder counts only if it is named like one that was there, as the next save of a run is.
std::optional<Path> firstAddition(const Listing& before, const Listing& now)
{
    const std::set<Path> files(before.files.begin(), before.files.end());
    for (const Path& file : now.files) {
        if (!files.contains(file) && !isViewFile(file))
            return file;
    }
    for (const Path& folder : now.folders) {
        if (std::ranges::count(before.folders, folder) == 0 &&
            std::ranges::count(before.folders, namePattern(folder), namePattern) > 0)
            return folder;
    }
    return std::nullopt;
}

} // namespace

struct ChangeWatcher::Watched {
    std::vector<File> files;
    std::map<Path, std::optional<Listing>> folders;

    QString firstChange(const Progress& progress)
    {
        for (const File& file : files) {
            progress.throwIfCancelled();
            switch (file.change(progress)) {
            case FileChange::Grown: return tr("%1 has grown.").arg(shown(file.name()));
            case FileChange::Gone: return tr("%1 is gone.").arg(shown(file.name()));
            case FileChange::Rewritten: return tr("%1 has changed.").arg(shown(file.name()));
            case FileChange::None: break;
            }
        }
        return firstNewFile(progress);
    }

    /// Their number says nothing, since a run may drop its oldest save for each that it adds.
    QString firstNewFile(const Progress& progress)
    {
        Survey survey(progress);
        for (auto& [folder, before] : folders) {
            if (!survey.isFolder(folder))
                continue;
            const Listing& now = survey.list(folder);
            if (!before)
                before = now;
            if (const std::optional<Path> added = firstAddition(*before, now))
                return tr("%1 is new.").arg(shown(added->filename().native()));
        }
        return {};
    }
};

ChangeWatcher::ChangeWatcher(std::vector<File> files, const std::vector<Path>& folders, const Listings& before)
    : m_watched(std::make_shared<Watched>(Watched{std::move(files)}))
{
    for (const Path& folder : folders) {
        const auto listed = before.find(folder.native());
        m_watched->folders[folder] = listed == before.end() ? std::nullopt : std::optional(listed->second);
    }
    m_timer.setSingleShot(true);
    m_timer.setInterval(1000 + static_cast<int>(m_watched->files.size()));
    connect(&m_timer, &QTimer::timeout, this, &ChangeWatcher::look);
    connect(&m_job, &Job::failed, this, &ChangeWatcher::changed);
    look();
}

void ChangeWatcher::look()
{
    m_job.start([watched = m_watched](Job::Context& job) { return watched->firstChange(job.progress); },
                [this](const QString& what) {
                    if (what.isEmpty())
                        m_timer.start();
                    else
                        Q_EMIT changed(what);
                });
}

} // namespace tensorscope
