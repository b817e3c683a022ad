#pragma once

#include "model/io/survey.h"
#include "model/loader/job.h"

#include <QTimer>

namespace tensorscope {

/// Notices when open files grow, change or vanish, or when others appear in their folders. It looks now and then
/// rather than being told, since network file systems tell nothing.
class ChangeWatcher : public QObject {
    Q_OBJECT

public:
    /// What is new is judged against `before`, for the folders that it has.
    ChangeWatcher(std::vector<File> files, const std::vector<Path>& folders, const Listings& before);

Q_SIGNALS:
    /// Emitted once.
    void changed(const QString& what);

private:
    struct Watched;
    void look();

    std::shared_ptr<Watched> m_watched;
    Activity m_unseen; ///< Looking is not work that anyone waits for.
    Job m_job{m_unseen};
    QTimer m_timer;
};

} // namespace tensorscope
