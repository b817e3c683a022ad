#pragma once

#include "model/view/remembered_state.h"

#include <QFuture>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

namespace tensorscope {

/// Keeps a window's views and open sources in the remembered state. It writes in the background, shortly after each
/// change, so that a crash loses a moment at most.
class Memory : public QObject {
    Q_OBJECT

public:
    /// Reads, on any thread, all that had been noted when it was made. One of a Memory without a folder finds nothing.
    class Reader {
    public:
        std::optional<View> recall(const View& address, RememberedState::Warnings& warnings) const;
        std::optional<View> lastSeenIn(const std::vector<Path>& root, RememberedState::Warnings& warnings) const;
        OpenSources openSources(RememberedState::Warnings& warnings) const;

    private:
        friend class Memory;
        const RememberedState* whenWritten() const;

        std::optional<RememberedState> m_state;
        QFuture<QString> m_written;
    };

    /// Without a folder it keeps nothing.
    explicit Memory(const std::optional<Path>& folder);
    /// Waits for what is still to be written.
    ~Memory() override;

    Reader reader();
    void noteView(const View& before, const View& after);
    void noteSeen(const std::vector<Path>& root, const View& address);
    void noteOpenSources(OpenSources sources);

Q_SIGNALS:
    /// Emitted once, until writing has worked again.
    void failed(const QString& message);

private:
    struct Notes {
        std::vector<std::pair<View, View>> views; ///< As each was last written, and as it is now.
        std::map<std::vector<Path>, View> seen;
        std::optional<OpenSources> sources;

        bool isEmpty() const { return views.empty() && seen.empty() && !sources; }
        void addView(const View& before, const View& after);
    };
    struct Writer;

    void writeSoon();
    void write();

    std::shared_ptr<Writer> m_writer;
    Notes m_notes;
    QFuture<QString> m_written;
    QThreadPool m_thread;
    QTimer m_timer;
};

} // namespace tensorscope
