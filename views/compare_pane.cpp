#include "views/compare_pane.h"

#include "model/loader/qt_text.h"
#include "model/query/view_commands.h"

namespace tensorscope {
namespace {

constexpr ViewParts comparedParts = selectingParts.with({ViewPart::Comparison});

} // namespace

ComparePane::ComparePane(Session& session)
    : m_session(session), m_changes(new ListView(tr("Changes"), session.activity())),
      m_job(session.activity(), tr("Comparing"))
{
    m_title->setAccessibleName(tr("Compared sources"));
    m_verdict->setAccessibleName(tr("Comparison verdict"));
    m_verdict->setContentsMargins(6, 0, 6, 4);
    m_verdict->setMinimumWidth(1);
    connect(&m_job, &Job::failed, this, [this](const QString& message) { tell(message, Tone::Bad); });
    connect(&m_job, &Job::stoppedByUser, this, [this] {
        m_compared.reset();
        tell(tr("Stopped."), Tone::Muted);
    });
    session.state().watch(comparedParts, this, [this] {
        Q_EMIT tabChanged();
        refresh();
    });
}

std::string ComparePane::command() const
{
    return diffCommand(m_session.view());
}

void ComparePane::editComparison(const std::function<void(Comparison&)>& change)
{
    m_session.edit([&change](View& view) { change(view.comparison); });
}

void ComparePane::tell(const QString& text, Tone tone)
{
    m_verdict->setText(tone == Tone::Bad ? "⚠ " + text : text);
    m_verdict->setEnabled(tone != Tone::Muted);
}

QLayout* ComparePane::titleRow(QWidget* controls)
{
    QToolButton* close = toolButton(tr("End the Comparison"), "close", this, [this] {
        m_session.edit([](View& view) {
            view.comparison = {};
            view.place.tab.clear();
        });
    });
    return row({Stretched{m_title}, controls, close});
}

DataSet ComparePane::open(const View& b, Progress& progress)
{
    return b.findSource(progress).open(b.as, progress);
}

void ComparePane::showEvent(QShowEvent* /*event*/)
{
    refresh();
    m_changes->chooseAgain(); // Other tabs have had the use of the distribution.
}

void ComparePane::refresh()
{
    const View view = partOf(m_session.view(), comparedParts);
    if (view == m_compared)
        return;
    m_job.cancel();
    m_compared.reset();
    if (!isVisible() || !isUseful())
        return;
    m_compared = view;
    const auto [a, b] = view.comparedSides();
    const std::vector<std::string> names = distinctEnds({a.fullName(), b.fullName()}, 2);
    m_names = {tr("A: %1").arg(shown(names[0])), tr("B: %1").arg(shown(names[1]))};
    if (view.comparison.isOfRest)
        m_names = {tr("A: the filter's hits"), tr("B: the rest")};
    m_title->setText(m_names.join("    "));
    tell(tr("Comparing…"), Tone::Muted);
    m_changes->list().setContent({}); // What was found for another view must not pass for this.
    showOptions(view.comparison);
    compare(a, b);
}

} // namespace tensorscope
