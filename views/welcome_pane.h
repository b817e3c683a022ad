#pragma once

#include "model/io/path.h"
#include "views/common/controls.h"

namespace tensorscope {

/// What the window shows with nothing open: ways to open something, and a place to drop it.
class WelcomePane : public QWidget {
    Q_OBJECT

public:
    WelcomePane();

    /// Each is the paths that were opened together.
    void setRecent(const std::vector<std::vector<Path>>& recent);

Q_SIGNALS:
    void filesRequested();
    void folderRequested();
    void samplesRequested();
    void pathsRequested(const std::vector<tensorscope::Path>& paths);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* m_recent = new QWidget;
};

} // namespace tensorscope
