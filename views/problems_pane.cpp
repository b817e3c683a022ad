#include "views/problems_pane.h"

namespace tensorscope {

ProblemsPane::ProblemsPane(Activity& activity)
    : m_repair(toolButton(tr("Write a Clean Copy…"), {}, this, [this] { Q_EMIT repairRequested(); })),
      m_list(new ListView(tr("Problems"), activity))
{
    m_state->setAccessibleName(tr("Problems state"));
    m_repair->setToolTip(tr("Writes everything that is intact, and lists what was left out"));
    m_list->setWordWrap(true);
    m_list->verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 8);
    stack(this, {row({Stretched{m_state}, m_repair, m_controls}, 3), Stretched{m_list}});
    connect(m_list, &QTableView::clicked, this, &ProblemsPane::choose);
    connect(m_list, &QTableView::activated, this, &ProblemsPane::choose);
}

void ProblemsPane::setTroubles(Troubles troubles, const QString& state)
{
    m_troubles = std::make_shared<const Troubles>(std::move(troubles));
    m_list->list().setContent(troubleList(m_troubles));
    m_list->setPlaceholder(state.isEmpty() ? tr("Nothing is wrong.") : tr("Nothing so far."));
    m_state->setText(state.isEmpty() && m_troubles->count() > 0 ? tr("Click one to see it.") : state);
    m_repair->setHidden(m_troubles->problems.empty());
}

void ProblemsPane::choose(const QModelIndex& index)
{
    const std::shared_ptr<const Troubles> troubles = m_troubles;
    const std::size_t item = m_list->list().itemAt(index.row());
    if (const Problem* problem = troubles->problemAt(item))
        Q_EMIT problemChosen(*problem);
    else if (const Finding* finding = troubles->findingAt(item))
        Q_EMIT findingChosen(*finding);
}

} // namespace tensorscope
