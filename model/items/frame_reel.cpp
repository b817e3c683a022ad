#include "model/items/frame_reel.h"

#include "model/items/scene.h"

#include <QBuffer>
#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

Picture frameOf(const NamedArray& camera, std::size_t step, const Depiction& depiction, QSize bounds)
{
    const Array frame = step < camera.array.rowCount() ? camera.array.row(step) : Array();
    if (frame.values.size == 0)
        return {.fault = "no frame at this step"};
    const Depiction ofStep{{{camera.name, hintOfStep(hintFor(depiction.hints, camera.name))}}, {}, depiction.choices};
    return Scene::ofCell(camera.name, frame, ofStep, bounds).picture;
}

std::size_t bytesOfFrames(const FrameReel::Frames& frames)
{
    std::size_t bytes = 0;
    for (const Picture& frame : frames)
        bytes += frame.image.sizeInBytes();
    return bytes;
}

} // namespace

FrameReel::FrameReel(Activity& activity) : m_job(activity) {}

void FrameReel::setEpisode(std::shared_ptr<const Episode> episode, Depiction depiction)
{
    m_job.cancel();
    discard(std::exchange(m_episode, std::move(episode)));
    m_depiction = std::move(depiction);
    m_frames.clear();
    m_ahead = 2;
}

void FrameReel::moveTo(std::size_t step)
{
    m_step = step;
    std::erase_if(m_frames, [this](const auto& entry) {
        return entry.first + m_ahead / 4 < m_step || entry.first >= m_step + m_ahead;
    });
    decodeAhead();
}

const FrameReel::Frames* FrameReel::find(std::size_t step) const
{
    const auto found = m_frames.find(step);
    return found == m_frames.end() ? nullptr : &found->second;
}

std::size_t FrameReel::heldBytes() const
{
    std::size_t bytes = 0;
    for (const auto& [step, frames] : m_frames)
        bytes += bytesOfFrames(frames);
    return bytes;
}

void FrameReel::decodeAhead()
{
    const std::size_t end = m_episode ? std::min(m_episode->steps, m_step + m_ahead) : 0;
    std::size_t first = m_step;
    while (m_frames.contains(first))
        ++first;
    if (first >= end || (m_job.isRunning() && m_nextDecoded == first))
        return;

    m_nextDecoded = first;
    const auto work = [episode = m_episode, depiction = m_depiction, first, end](Job::Context& job,
                                                                                 const auto& report) {
        const int side = episode->cameras.size() == 1 ? 1600 : 1024;
        for (std::size_t step = first; step < end; ++step) {
            job.progress.throwIfCancelled();
            Frames frames(episode->cameras.size());
            tbb::parallel_for(std::size_t{0}, frames.size(), [&](std::size_t camera) {
                frames[camera] = frameOf(episode->cameras[camera], step, depiction, {side, side});
            });
            report(std::move(frames));
        }
        return true;
    };
    const auto take = [this](Frames frames) {
        const std::size_t step = m_nextDecoded++;
        // A quarter as many are kept behind.
        m_ahead = std::clamp<std::size_t>(budget * 4 / 5 / std::max<std::size_t>(1, bytesOfFrames(frames)), 2, 32);
        m_frames[step] = std::move(frames);
        Q_EMIT decoded(step);
    };
    m_job.start(work, [this](bool) { moveTo(m_step); }, take);
}

std::string frameAsFile(const NamedArray& camera, std::size_t step, const Depiction& depiction)
{
    const Values frame = camera.array.row(step).values;
    if (frame.size == 0 || frame.dtype == DType::String)
        return frame.size == 0 ? "" : std::string(frame.strings().front());
    QBuffer bytes;
    frameOf(camera, step, depiction, {}).image.save(&bytes, "PNG");
    return bytes.data().toStdString();
}

} // namespace tensorscope
