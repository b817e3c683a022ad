#include "model/loader/change_watcher.h"

#include "model/io/path.h"
#include "model/io/survey.h"
#include "model/loader/qt_text.h"
#include "model/view/view_file.h"

namespace tensorscope {

struct ChangeWatcher::Watched {
    std::vector<File> files;
    std::vector<Path> folders;
    std::optional<std::set<Path>> listed;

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
        std::set<Path> now;
        for (const Path& folder : folders) {
            for (const Path& file : survey.filesIn(folder)) {
                if (listed && !listed->contains(file) && !isViewFile(file))
                    return tr("%1 is new.").arg(shown(file.filename().native()));
                now.insert(file);
            }
        }
        listed = std::move(now);
        return {};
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
                [this](const QString& what) {
                    if (what.isEmpty())
                        m_timer.start();
                    else
                        Q_EMIT changed(what);
                });
}

} // namespace tensorscope
