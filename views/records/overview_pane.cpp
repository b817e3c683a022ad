#include "model/items/result_lists.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include "views/records/record_menus.h"

namespace tensorscope {
namespace {

/// A row of figures for each column.
class OverviewPane final : public Pane {
public:
    explicit OverviewPane(RecordSession& session)
        : m_session(session), m_list(new ListView(tr("Overview"), session.activity()))
    {
        stack(this, {m_list});
        m_list->setPlaceholder(tr("No features yet."));
        connect(&session.statistics(), &Result::changed, this, &OverviewPane::refresh);
        connect(m_list, &ListView::chosen, this, [this](std::size_t item) {
            const std::vector<ColumnStatistics>& columns = m_session.statistics().all()->columns;
            if (item < columns.size())
                m_session.select(columns[item].profile.key.name);
        });
        connect(m_list, &TableView::menuRequested, this,
                [this](QMenu* menu) { addColumnEntries(menu, this, m_session, m_session.selectedColumn()); });
    }

    QString remark() const override { return m_session.statistics().all()->isComplete ? QString() : tr("partial"); }
    std::string command() const override { return commandFor("stats", m_session.view()).text(); }

private:
    void refresh()
    {
        m_list->list().setContent(overviewList(m_session.statistics().all(), m_session.reading().hints()));
        Q_EMIT tabChanged();
    }

    RecordSession& m_session;
    ListView* m_list;
};

const PaneRegistration<OverviewPane, RecordSession>
    overviewRecordPane({"overview", QT_TRANSLATE_NOOP("Pane", "Overview"), 40, onlyDistribution});

} // namespace

} // namespace tensorscope
