#pragma once

#include "model/analysis/content/episode.h"
#include "model/items/scene.h"
#include "model/loader/job.h"

namespace tensorscope {

/// The frames of an episode around one step, decoded ahead within a budget of bytes.
class FrameReel : public QObject {
    Q_OBJECT

public:
    /// One for each camera.
    using Frames = std::vector<std::shared_ptr<const Scene>>;

    static constexpr std::size_t budget = 96 * MiB;

    explicit FrameReel(Activity& activity);

    /// Null for none.
    void setEpisode(std::shared_ptr<const Episode> episode, Depiction depiction);
    /// Lets go of what is far from this step, and decodes from it on.
    void moveTo(std::size_t step);
    /// Null until decoded() has been emitted for it.
    const Frames* find(std::size_t step) const;
    std::size_t heldBytes() const;

Q_SIGNALS:
    void decoded(std::size_t step);

private:
    void decodeAhead();

    std::shared_ptr<const Episode> m_episode;
    Depiction m_depiction;
    std::map<std::size_t, Frames> m_frames;
    std::size_t m_step = 0;
    std::size_t m_ahead = 2;
    std::size_t m_nextDecoded = 0; ///< By the job, while it runs.
    Job m_job;
};

/// A frame as a file would hold it: as it is stored if it is encoded, and otherwise as a PNG. Empty if there is none.
std::string frameAsFile(const NamedArray& camera, std::size_t step, const Depiction& depiction);

} // namespace tensorscope
