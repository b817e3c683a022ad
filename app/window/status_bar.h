#pragma once

#include "app/window/page.h"

#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>

namespace tensorscope {

/// What the current page holds, and what is being done, with a way to stop it.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Activity& activity);

    void setPage(Page* page);

private:
    void refresh();

    Activity& m_activity;
    QPointer<Page> m_page;
    Label* m_facts = new Label;
    Label* m_work = new Label({}, Tone::Muted);
    QProgressBar* m_progress = new QProgressBar;
    QToolButton* m_stop;
    QToolButton* m_resume;
    QTimer m_timer;
};

} // namespace tensorscope
