#include "app/window/status_bar.h"

namespace tensorscope {

StatusBar::StatusBar(Activity& activity)
    : m_activity(activity), m_stop(toolButton(tr("Cancel"), {}, this,
                                              [this] {
                                                  m_activity.stopTitledJobs();
                                                  refresh();
                                              })),
      m_resume(toolButton(tr("Resume"), {}, this, [this] {
          if (m_page)
              m_page->session().resume();
      }))
{
    m_facts->setAccessibleName(tr("Status"));
    m_facts->setContentsMargins(6, 0, 0, 0);
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setFixedSize(140, fontMetrics().height());
    setSizeGripEnabled(false);
    setFixedHeight(m_stop->sizeHint().height() + 6); // Or the window would jump as work starts and ends.
    addWidget(m_facts, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_work, m_progress, m_stop, m_resume})
        addPermanentWidget(widget);
    connect(&activity, &Activity::succeeded, this, [this](const QString& message) { showMessage(message, 8000); });
    connect(&m_timer, &QTimer::timeout, this, &StatusBar::refresh);
    m_timer.start(100);
    refresh();
}

void StatusBar::setPage(Page* page)
{
    m_page = page;
    refresh();
}

void StatusBar::refresh()
{
    const Job* job = m_activity.foremost();
    const bool isPaused = !job && m_page && m_page->session().isPaused();
    m_facts->setText(m_page ? m_page->status() : QString());
    m_work->setText(job ? job->title() : isPaused ? tr("Stopped, so figures are partial") : QString());
    m_progress->setValue(job ? qRound(job->fraction() * 100) : 0);
    m_progress->setVisible(job != nullptr);
    m_stop->setVisible(job != nullptr);
    m_resume->setVisible(isPaused);
}

} // namespace tensorscope
