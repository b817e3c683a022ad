#include "views/plots/curves_view.h"

#include <QCheckBox>

namespace tensorscope {

QString stepAxisName(StepUnit unit)
{
    switch (unit) {
    case StepUnit::Epochs: return QObject::tr("epoch");
    case StepUnit::OtherThanSaves: return QObject::tr("log's own count, not the saves' step");
    case StepUnit::Steps: break;
    }
    return QObject::tr("step");
}

CurvesView::CurvesView(Activity& activity) : m_plot(new LinePlot(tr("Curves"), activity)), m_job(activity)
{
    auto* readOut = new Label({}, Tone::Muted);
    auto* log = new QCheckBox(tr("Log"));
    stack(this, {row({m_choice, Stretched{readOut}, log}, 3), Stretched{m_plot}});
    m_plot->setMessage(tr("Reading…"));
    connect(m_plot, &Plot::readOut, readOut, &QLabel::setText);
    connect(log, &QCheckBox::toggled, m_plot, &LinePlot::setLogScale);
    connect(m_choice, &QComboBox::currentIndexChanged, this, &CurvesView::showChosen);
}

void CurvesView::setLog(std::shared_ptr<const Log> log)
{
    const QSignalBlocker blocker(m_choice);
    m_log = std::move(log);
    m_tags = m_log->tagsOf({Logged::Number});
    sortByInterest(m_tags);
    m_choice->clear();
    for (const std::string& tag : m_tags)
        m_choice->addItem(shown(tag));
    showChosen();
}

void CurvesView::setSaves(std::vector<double> steps)
{
    if (steps == m_saves)
        return;
    m_saves = std::move(steps);
    if (m_log)
        showChosen();
}

void CurvesView::showChosen()
{
    if (m_choice->currentIndex() < 0)
        return m_plot->setMessage(tr("No numbers were logged."));
    const auto work = [log = m_log, tag = m_tags[m_choice->currentIndex()]](Job::Context& job) {
        return chartOf(*log, tag, {.pixels = 4000}, job.progress);
    };
    m_job.start(work, [this](Chart chart) {
        const StepUnit unit = stepUnitOf(chart, m_saves);
        m_plot->setMarks(unit == StepUnit::Steps ? m_saves : std::vector<double>());
        m_plot->setCurves(std::move(chart.curves), stepAxisName(unit));
    });
}

} // namespace tensorscope
