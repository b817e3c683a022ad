#include "model/loader/change_watcher.h"

#include "model/io/path.h"
#include "model/io/survey.h"
#include "model/loader/qt_text.h"

namespace tensorscope {

struct ChangeWatcher::Watched {
    std::vector<File> files;
    std::vector<Path> folders;
    std::optional<std::vector<Path>> listed;

    QString firstChange(const Progress& progress)
    {
        for (const File& file : files) {
            progress.throwIfCancelled();
            if (const FileChange change = file.change(progress); change != FileChange::None)
                return (change == FileChange::Grown  ? tr("%1 has grown.")
                        : change == FileChange::Gone ? tr("%1 is gone.")
                                                     : tr("%1 has changed."))
                    .arg(shown(file.name()));
        }
        std::vector<Path> now;
        Survey survey(progress);
        for (const Path& folder : folders)
            std::ranges::move(survey.filesIn(folder), std::back_inserter(now));
        const std::vector<Path> before = std::exchange(listed, now).value_or(now);
        const auto [added, rest] = std::ranges::mismatch(now, before);
        return now.size() > before.size() && added != now.end()
                   ? tr("%1 is new.").arg(shown(added->filename().native()))
                   : QString();
    }
};

ChangeWatcher::ChangeWatcher(std::vector<File> files, std::vector<Path> folders)
    : m_watched(std::make_shared<Watched>(Watched{std::move(files), std::move(folders)}))
{
    m_timer.setSingleShot(true);
    m_timer.setInterval(1000 + static_cast<int>(m_watched->files.size()));
    connect(&m_timer, &QTimer::timeout, this, &ChangeWatcher::look);
    connect(&m_job, &Job::failed, this, &ChangeWatcher::changed);
    look();
}

void ChangeWatcher::look()
{
    m_job.start([watched = m_watched](Job::Context& job) { return watched->firstChange(job.progress); },
                [this](const QString& what) { what.isEmpty() ? m_timer.start() : Q_EMIT changed(what); });
}

} // namespace tensorscope
