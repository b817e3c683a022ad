#include "views/plots/curves_view.h"

#include <QCheckBox>

namespace tensorscope {
namespace {

QString nameOf(StepUnit unit)
{
    switch (unit) {
    case StepUnit::Epochs: return QObject::tr("epoch");
    case StepUnit::OtherThanSaves: return QObject::tr("log's own count, not the saves' step");
    case StepUnit::Steps: break;
    }
    return QObject::tr("step");
}

} // namespace

CurvesView::CurvesView(Activity& activity) : m_plot(new LinePlot(tr("Curves"), activity))
{
    auto* readOut = new Label({}, Tone::Muted);
    auto* log = new QCheckBox(tr("Log"));
    stack(this, {row({m_choice, Stretched{readOut}, log}, 3), Stretched{m_plot}});
    m_plot->setMessage(tr("Reading…"));
    connect(m_plot, &Plot::readOut, readOut, &QLabel::setText);
    connect(log, &QCheckBox::toggled, m_plot, &LinePlot::setLogScale);
    connect(m_choice, &QComboBox::currentIndexChanged, this, &CurvesView::showChosen);
    connect(m_choice, &QComboBox::activated, this, [this] { Q_EMIT columnChosen(shownColumn()); });
}

void CurvesView::setCurves(std::vector<Curve> curves)
{
    const QString before = m_choice->currentText();
    const QSignalBlocker blocker(m_choice);
    m_curves = std::move(curves);
    m_columns.clear();
    m_choice->clear();
    for (const Curve& curve : m_curves) {
        if (m_columns.empty() || m_columns.back() != curve.column)
            m_choice->addItem(shown(m_columns.emplace_back(curve.column)).section('/', 1));
    }
    m_choice->setCurrentIndex(
        std::max(0, before.isEmpty() ? m_choice->findText("loss", Qt::MatchContains) : m_choice->findText(before)));
    showChosen();
}

void CurvesView::showColumn(const std::string& column)
{
    if (const auto found = std::ranges::find(m_columns, column); found != m_columns.end())
        m_choice->setCurrentIndex(static_cast<int>(found - m_columns.begin()));
}

void CurvesView::setSaves(std::vector<double> steps)
{
    if (steps == m_saves)
        return;
    m_saves = std::move(steps);
    if (!m_curves.empty())
        showChosen();
}

void CurvesView::showChosen()
{
    if (m_choice->currentIndex() < 0)
        return m_plot->setMessage(tr("No numbers were logged."));
    std::vector<Curve> chosen;
    std::ranges::copy_if(m_curves, std::back_inserter(chosen),
                         [this](const Curve& curve) { return curve.column == m_columns[m_choice->currentIndex()]; });
    const StepUnit unit = stepUnitOf(chosen, m_saves);
    m_plot->setMarks(unit == StepUnit::Steps ? m_saves : std::vector<double>());
    m_plot->setCurves(std::move(chosen), nameOf(unit));
}

} // namespace tensorscope
