#include "views/episodes/camera_wall.h"

#include "model/loader/qt_text.h"

#include <ranges>

namespace tensorscope {

CameraWall::CameraWall()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_grid->setContentsMargins(0, 4, 0, 0);
    m_grid->setSpacing(0);
}

void CameraWall::setCameras(std::span<const NamedArray> cameras)
{
    constexpr int perRow = 4;
    while (m_screens.size() < cameras.size()) {
        Screen screen{.title = new Label({}, Tone::Muted), .view = new PictureView({})};
        screen.title->setAlignment(Qt::AlignCenter);
        screen.title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        screen.whole = stacked({screen.title, Stretched{screen.view}});
        const auto position = static_cast<int>(m_screens.size());
        m_grid->addWidget(screen.whole, position / perRow, position % perRow);
        m_screens.push_back(screen);
    }
    for (std::size_t i = 0; i < m_screens.size(); ++i) {
        m_screens[i].whole->setVisible(i < cameras.size());
        if (i >= cameras.size())
            continue;
        m_screens[i].title->setText(shown(cameras[i].name, 200));
        m_screens[i].view->setAccessibleName(tr("Camera %1").arg(m_screens[i].title->text()));
    }
    setHidden(cameras.empty());
}

void CameraWall::showFrames(const FrameReel::Frames& frames)
{
    for (const auto [screen, frame] : std::views::zip(m_screens, frames))
        screen.view->setScene(frame);
}

} // namespace tensorscope
