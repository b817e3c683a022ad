#include "views/questions/question_pane.h"

#include "model/analysis/relations/near_records.h"

namespace tensorscope {

QuestionPane::QuestionPane(RecordSession& session, const QString& workTitle)
    : m_session(session), m_job(session.activity(), workTitle)
{
    connect(&session.selection(), &Result::changed, this, [this] {
        m_job.cancel();
        outdate();
    });
    session.state().watch({ViewPart::Marks}, this, [this] { outdate(); }); // A question may be about them.
    connect(&m_job, &Job::failed, this, &QuestionPane::showNothing);
    connect(&m_job, &Job::stoppedByUser, this, [this] { showNothing(tr("Stopped.")); });
}

ColumnBox* QuestionPane::bound(ColumnBox* box, std::string Place::* member)
{
    box->setChoice(place().*member);
    connect(box, &ColumnBox::picked, this, [this, member](const std::string& choice) {
        m_session.edit([&](View& view) { view.place.*member = choice; });
    });
    m_session.state().watch(member, this, [this, box, member] {
        box->setChoice(place().*member);
        outdate();
    });
    return box;
}

std::string QuestionPane::vectorColumn() const
{
    if (!place().vectors.empty())
        return place().vectors;
    for (const ColumnStatistics& column : m_session.statistics().all()->columns) {
        if (holdsEmbeddings(column.profile, m_session.info()))
            return column.profile.key.name;
    }
    return {};
}

void QuestionPane::load()
{
    m_job.cancel();
    showNothing(tr("Reading…"));
    if (const std::shared_ptr<const RecordReading> reading = m_session.reading().current();
        reading && m_session.selection().records())
        ask({reading, m_session.view(), {.findings = m_session.reading().findings()}});
}

} // namespace tensorscope
