#include "model/loader/memory.h"

#include "model/loader/error_text.h"
#include "model/view/view_fields.h"

#include <QFutureWatcher>
#include <QPromise>

namespace tensorscope {

/// Writes on the memory's own thread alone.
struct Memory::Writer {
    RememberedState state;
    Notes unwritten; ///< After a failure, they go with the next.
    bool hasFailed = false;

    /// The failure to tell of, if there is a new one.
    QString write(const Notes& notes)
    {
        for (const auto& [before, after] : notes.views)
            unwritten.addView(before, after);
        for (const auto& [root, address] : notes.seen)
            unwritten.seen[root] = address;
        if (notes.sources)
            unwritten.sources = notes.sources;
        try {
            writeUnwritten();
            hasFailed = false;
            return {};
        } catch (const Error& error) {
            const bool isNew = !hasFailed;
            hasFailed = true;
            return isNew ? errorText(error) : QString();
        }
    }

    void writeUnwritten()
    {
        for (; !unwritten.views.empty(); unwritten.views.pop_back())
            state.remember(unwritten.views.back().first, unwritten.views.back().second);
        for (const auto& [root, address] : unwritten.seen)
            state.noteSeen(root, address);
        if (unwritten.sources)
            state.noteOpenSources(*unwritten.sources);
        unwritten = {};
    }
};

void Memory::Notes::addView(const View& before, const View& after)
{
    for (auto& [written, latest] : views) {
        if (!changedParts(latest, after).has(ViewPart::Address)) {
            latest = after;
            return;
        }
    }
    views.emplace_back(before, after);
}

const RememberedState* Memory::Reader::whenWritten() const
{
    QFuture<QString>(m_written).waitForFinished();
    return m_state ? &*m_state : nullptr;
}

std::optional<View> Memory::Reader::recall(const View& address, RememberedState::Warnings& warnings) const
{
    const RememberedState* state = whenWritten();
    return state ? state->recall(address, warnings) : std::nullopt;
}

std::optional<View> Memory::Reader::lastSeenIn(const std::vector<Path>& root, RememberedState::Warnings& warnings) const
{
    const RememberedState* state = whenWritten();
    return state ? state->lastSeenIn(root, warnings) : std::nullopt;
}

OpenSources Memory::Reader::openSources(RememberedState::Warnings& warnings) const
{
    const RememberedState* state = whenWritten();
    return state ? state->openSources(warnings) : OpenSources();
}

Memory::Memory(const std::optional<Path>& folder)
{
    if (folder)
        m_writer = std::make_shared<Writer>(Writer{RememberedState(*folder)});
    m_thread.setMaxThreadCount(1);
    m_timer.setSingleShot(true);
    m_timer.setInterval(250);
    connect(&m_timer, &QTimer::timeout, this, &Memory::write);
}

Memory::~Memory()
{
    write();
    m_thread.waitForDone();
}

Memory::Reader Memory::reader()
{
    if (!m_notes.isEmpty())
        write();
    Reader reader;
    if (m_writer)
        reader.m_state = m_writer->state;
    reader.m_written = m_written;
    return reader;
}

void Memory::noteView(const View& before, const View& after)
{
    m_notes.addView(before, after);
    writeSoon();
}

void Memory::noteSeen(const std::vector<Path>& root, const View& address)
{
    m_notes.seen[root] = address;
    writeSoon();
}

void Memory::noteOpenSources(OpenSources sources)
{
    m_notes.sources = std::move(sources);
    writeSoon();
}

void Memory::writeSoon()
{
    if (!m_timer.isActive())
        m_timer.start();
}

void Memory::write()
{
    m_timer.stop();
    const Notes notes = std::exchange(m_notes, {});
    if (!m_writer)
        return;
    const auto failure = std::make_shared<QPromise<QString>>();
    failure->start();
    m_written = failure->future();
    auto* watcher = new QFutureWatcher<QString>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher] {
        watcher->deleteLater();
        if (const QString reason = watcher->result(); !reason.isEmpty())
            Q_EMIT failed(tr("The view cannot be remembered. %1").arg(reason));
    });
    watcher->setFuture(m_written);
    m_thread.start([writer = m_writer, notes, failure] {
        failure->addResult(writer->write(notes));
        failure->finish();
    });
}

} // namespace tensorscope
