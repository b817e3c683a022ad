#include "model/analysis/checks/filter_text.h"
#include "model/loader/records/record_session.h"
#include "model/query/view_commands.h"
#include "views/pane.h"
#include "views/plots/curves_view.h"

namespace tensorscope {
namespace {

/// The numbers of a log by step.
class CurvesPane final : public Pane {
public:
    explicit CurvesPane(RecordSession& session)
        : m_session(session), m_curves(new CurvesView(session.activity())),
          m_job(session.activity(), tr("Reading the log"))
    {
        stack(this, {m_curves});
        connect(&session.selection(), &Result::changed, this, &CurvesPane::load);
        connect(m_curves, &CurvesView::columnChosen, &session, &Session::select);
        session.state().watch(&Place::selected, this, [this] { showSelected(); });
    }

    std::string command() const override
    {
        const RecordSetInfo& info = m_session.stored()->info();
        View view = m_session.view();
        if (const std::string column = m_curves->shownColumn(); !column.empty()) {
            view.columns = {info.runColumn, info.stepColumn, column};
            if (!view.limit)
                view.where = bothFilters(view.where, "not missing(" + filterName(column) + ")");
        }
        return commandFor("cat", view).text();
    }

private:
    void load()
    {
        const RecordSetPtr& log = m_session.selection().records();
        if (!log)
            return m_job.cancel();
        m_job.start([log](Job::Context& job) { return readCurves(*log, ColumnChoice::all(), job.progress); },
                    [this](std::vector<Curve> curves) {
                        m_curves->setCurves(std::move(curves));
                        showSelected();
                    });
    }

    void showSelected() { m_curves->showColumn(m_session.view().place.selected); }

    RecordSession& m_session;
    CurvesView* m_curves;
    Job m_job;
};

bool isLog(const RecordSession& session)
{
    return !session.stored()->info().stepColumn.empty();
}

const PaneRegistration<CurvesPane, RecordSession>
    curvesRecordPane({"curves", QT_TRANSLATE_NOOP("Pane", "Curves"), 30, onlyInspector}, isLog);

} // namespace

} // namespace tensorscope
