#include "model/items/frame_reel.h"

#include <QBuffer>
#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

Scene frameOf(const NamedArray& camera, std::size_t step, const Depiction& depiction, QSize bounds)
{
    const Array frame = step < camera.array.rowCount() ? camera.array.row(step) : Array();
    if (frame.values.size == 0)
        return {.caption = QObject::tr("No frame at this step")};
    const Depiction ofStep{
        {{camera.name, hintOfFrame(hintFor(depiction.hints, camera.name), frame)}}, {}, depiction.choices};
    const Scene scene = Scene::ofCell(camera.name, frame, ofStep, bounds);
    return {scene.picture, scene.caption}; // The numbers behind it would not fit the budget.
}

/// Nothing says which camera boxes and keypoints are for, so they go on the first.
std::shared_ptr<const Scene> annotatedFrame(const Episode& episode, std::size_t camera, std::size_t step,
                                            const Depiction& depiction)
{
    const int side = episode.cameras.size() == 1 ? 1600 : 1024;
    Scene scene = frameOf(episode.cameras[camera], step, depiction, {side, side});
    if (camera == 0)
        scene.addLayers(episode.cameras[camera].name, episode.cellsAt(step), depiction);
    return std::make_shared<const Scene>(std::move(scene));
}

std::size_t bytesOfFrames(const FrameReel::Frames& frames)
{
    std::size_t bytes = 0;
    for (const std::shared_ptr<const Scene>& frame : frames)
        bytes += frame->picture.image.sizeInBytes();
    return bytes;
}

} // namespace

FrameReel::FrameReel(Activity& activity) : m_job(activity) {}

void FrameReel::setEpisode(std::shared_ptr<const Episode> episode, Depiction depiction)
{
    m_job.cancel();
    discard(std::exchange(m_episode, std::move(episode)));
    m_depiction = std::move(depiction);
    m_depiction.columns.classMask = m_depiction.columns.instanceMasks = ""; // They are cameras of their own.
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
        // Until frames have come, nothing tells how large they are.
        for (std::size_t step = first, bytes = 0; step < end && bytes < budget / 2; ++step) {
            job.progress.throwIfCancelled();
            Frames frames(episode->cameras.size());
            tbb::parallel_for(std::size_t{0}, frames.size(), [&](std::size_t camera) {
                frames[camera] = annotatedFrame(*episode, camera, step, depiction);
            });
            bytes += bytesOfFrames(frames);
            report(std::move(frames));
        }
        return true;
    };
    const auto take = [this](Frames frames) {
        const std::size_t step = m_nextDecoded++;

        m_ahead = std::clamp<std::size_t>(budget / 2 / std::max<std::size_t>(1, bytesOfFrames(frames)), 2, 32);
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
    frameOf(camera, step, depiction, {}).picture.image.save(&bytes, "PNG");
    return bytes.data().toStdString();
}

} // namespace tensorscope
