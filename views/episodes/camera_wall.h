#pragma once

#include "model/items/frame_reel.h"
#include "views/common/controls.h"
#include "views/pictures/picture_view.h"

#include <QGridLayout>

namespace tensorscope {

/// The cameras of an episode side by side, each under its name. It hides while there are none.
class CameraWall : public QWidget {
    Q_OBJECT

public:
    CameraWall();

    void setCameras(std::span<const NamedArray> cameras);
    void showFrames(const FrameReel::Frames& frames);

private:
    struct Screen {
        QWidget* whole;
        Label* title;
        PictureView* view;
    };

    std::vector<Screen> m_screens; ///< Those past the episode's cameras are hidden.
    QGridLayout* m_grid = new QGridLayout(this);
};

} // namespace tensorscope
