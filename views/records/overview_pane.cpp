#include "model/items/result_lists.h"
#include "model/query/questions.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include "views/records/record_menus.h"

#include <QCheckBox>

namespace tensorscope {
namespace {

bool mayHoldVectors(const ColumnStatistics& column)
{
    return isNumeric(column.profile.key.dtype) && column.profile.lengths.min > 1;
}

/// A row of figures for each column, or for each dimension of those that hold vectors.
class OverviewPane final : public LazyPane {
public:
    explicit OverviewPane(RecordSession& session)
        : m_session(session), m_list(new ListView(tr("Overview"), session.activity())),
          m_job(session.activity(), tr("Summarising by dimension"))
    {
        stack(this, {m_options, Stretched{m_list}});
        m_options->setLayout(row({m_byDimension, Stretch()}));
        m_byDimension->setToolTip(tr("A row for each dimension of vectors of one length"));
        connect(m_byDimension, &QCheckBox::clicked, this, [this](bool isChecked) {
            m_session.edit([isChecked](View& view) { view.place.isByDimension = isChecked; });
        });
        connect(&session.statistics(), &Result::changed, this, &OverviewPane::takeStatistics);
        connect(&session.selection(), &Result::changed, this, &LazyPane::outdate);
        session.state().watch(&Place::isByDimension, this, [this] { outdate(); });
        connect(&m_job, &Job::failed, m_list, &TableView::setPlaceholder);
        connect(&m_job, &Job::stoppedByUser, m_list, [this] { m_list->setPlaceholder(tr("Stopped.")); });
        connect(m_list, &ListView::chosen, this, &OverviewPane::select);
        connect(m_list, &TableView::menuRequested, this,
                [this](QMenu* menu) { addColumnEntries(menu, this, m_session, m_session.selectedColumn()); });
    }

    QString remark() const override { return m_session.statistics().all()->isComplete ? QString() : tr("partial"); }
    std::string command() const override
    {
        return commandFor("stats", m_session.view()).addFlag("--by-dimension", isByDimension()).text();
    }

private:
    bool isByDimension() const { return m_session.view().place.isByDimension; }

    void select(std::size_t item)
    {
        if (item >= m_shown->columns.size())
            return;
        const std::string& name = m_shown->columns[item].profile.key.name;
        m_session.select(m_session.statistics().of(name) ? name : name.substr(0, name.rfind('[')));
    }

    void takeStatistics()
    {
        if (!isByDimension())
            outdate();
        Q_EMIT tabChanged();
    }

    void list(std::shared_ptr<const RecordStatistics> statistics)
    {
        m_shown = std::move(statistics);
        m_list->list().setContent(overviewList(m_shown, m_session.reading().hints()));
    }

    void load() override
    {
        m_job.cancel();
        const std::shared_ptr<const RecordStatistics>& whole = m_session.statistics().all();
        m_byDimension->setChecked(isByDimension());
        m_options->setVisible(isByDimension() || std::ranges::any_of(whole->columns, mayHoldVectors));
        m_list->setPlaceholder(tr("No features yet."));
        list(isByDimension() ? std::make_shared<const RecordStatistics>() : whole);
        if (!isByDimension() || !m_session.selection().records() || !m_session.reading().current())
            return;
        const auto work = [reading = m_session.reading().current(), view = m_session.view(),
                           findings = m_session.reading().findings()](Job::Context& job) {
            const RecordSetPtr records = selectByDimension(*reading, view, job.progress, {.findings = findings});
            return std::make_shared<const RecordStatistics>(summariseRecords(*records, {}, job.progress));
        };
        m_job.start(work, [this](std::shared_ptr<const RecordStatistics> statistics) { list(std::move(statistics)); });
    }

    RecordSession& m_session;
    std::shared_ptr<const RecordStatistics> m_shown = std::make_shared<RecordStatistics>();
    QWidget* m_options = new QWidget;
    QCheckBox* m_byDimension = new QCheckBox(tr("By dimension"));
    ListView* m_list;
    Job m_job;
};

const PaneRegistration<OverviewPane, RecordSession>
    overviewRecordPane({"overview", QT_TRANSLATE_NOOP("Pane", "Overview"), 40, onlyDistribution});

} // namespace

} // namespace tensorscope
