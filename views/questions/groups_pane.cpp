#include "model/items/question_lists.h"
#include "model/query/view_commands.h"
#include "views/common/list_view.h"
#include "views/plots/bar_plot.h"
#include "views/questions/question_pane.h"
#include <QGuiApplication>

namespace tensorscope {
namespace {

/// A row for each value, with the means of other columns. The bars follow the table's order.
class GroupsPane final : public QuestionPane {
public:
    explicit GroupsPane(RecordSession& session)
        : QuestionPane(session, tr("Grouping")),
          m_keys{(new ColumnBox(session, tr("Group by"), tr("Column or expression")))->takingExpressions(),
                 (new ColumnBox(session, tr("Also group by"), tr("Another")))->takingExpressions()},
          m_add(new ColumnBox(session, tr("Mean of"), tr("Add a mean…"), ColumnBox::hasNumbers)),
          m_clear(toolButton(tr("No Means"), {}, this,
                             [this] { this->session().edit([](View& view) { view.place.groupFigures.clear(); }); })),
          m_list(new ListView(tr("Groups"), session.activity())),
          m_bars(new BarPlot(tr("Bars of groups"), session.activity()))
    {
        m_keys.front()->setMinimumContentsLength(18);
        m_list->horizontalHeader()->setStretchLastSection(false);
        m_note->setAccessibleName(tr("Groups note"));
        stack(
            this,
            {row({new Label(tr("Group by"), Tone::Muted), m_keys[0], m_keys[1], m_add, m_clear, Stretched{m_note}}, 3),
             Stretched{splitter(Qt::Horizontal, {{m_list, 1}, {m_bars, 1}})}});

        for (std::size_t i = 0; i < m_keys.size(); ++i)
            connect(m_keys.at(i), &ColumnBox::picked, this,
                    [this, i](const std::string& choice) { setKey(i, choice); });
        connect(m_add, &ColumnBox::picked, this, &GroupsPane::addMean);
        connect(&m_list->list(), &ListModel::arranged, this, &GroupsPane::drawBars);
        const auto showRow = [this](const QModelIndex& index) {
            if (QGuiApplication::keyboardModifiers() == Qt::NoModifier) // Otherwise rows are being selected, to copy.
                showGroup(m_list->list().itemAt(index.row()));
        };
        for (const auto signal : {&QTableView::clicked, &QTableView::activated})
            connect(m_list, signal, this, showRow);
        connect(m_bars, &BarPlot::picked, this, &GroupsPane::showGroup);
        for (const auto member : {&Place::groupBy, &Place::groupFigures})
            session.state().watch(member, this, [this] { outdate(); });
    }

    std::string command() const override
    {
        CommandLine command = commandFor("group", viewOfGroups(session().view()));
        for (const std::string& key : place().groupBy)
            command.add("--by", key);
        return command.text();
    }

private:
    void setKey(std::size_t index, const std::string& expression)
    {
        session().edit([&](View& view) {
            std::vector<std::string>& keys = view.place.groupBy;
            keys.resize(std::max(keys.size(), index + 1));
            keys[index] = expression;
            std::erase(keys, "");
        });
    }

    void addMean(const std::string& column)
    {
        m_add->setChoice({});
        session().edit([&column](View& view) {
            std::erase(view.place.groupFigures, column);
            if (!column.empty())
                view.place.groupFigures.push_back(column);
        });
    }

    void showNothing(const QString& reason) override
    {
        discard(std::exchange(m_result, nullptr));
        m_list->list().setContent({});
        m_list->setPlaceholder(reason);
        m_note->clear();
    }

    void ask(const Asking& asking) override
    {
        const std::vector<std::string>& keys = place().groupBy;
        for (std::size_t i = 0; i < m_keys.size(); ++i)
            m_keys.at(i)->setChoice(i < keys.size() ? keys[i] : "");
        m_clear->setHidden(place().groupFigures.empty());
        if (keys.empty())
            return showNothing(tr("Choose a column to group by."));
        const auto work = [asking](Job::Context& context) {
            return std::make_shared<const GroupedRecords>(groupSelection(*asking.reading, viewOfGroups(asking.view),
                                                                         asking.view.place.groupBy, context.progress,
                                                                         asking.options));
        };
        job().start(work, [this](const std::shared_ptr<const GroupedRecords>& result) {
            m_result = result;
            m_list->setPlaceholder(tr("There are no records."));
            m_list->list().setContent(groupList(result));
            m_note->setText(
                tr("%1. Click one to see its records.").arg(qs(counted(result->groups.order.size(), "group"))));
        });
    }

    /// Of the figure that the table is sorted by, or else of the last mean, or else of the records.
    void drawBars()
    {
        const ListContent& content = m_list->list().content();
        const int keys = m_result ? static_cast<int>(m_result->by.size()) : 0;
        const int last = static_cast<int>(content.headings.size()) - 1;
        const int sorted = m_list->horizontalHeader()->sortIndicatorSection();
        m_bars->setBars(content, keys,
                        std::max(0, sorted >= keys && sorted <= last ? sorted
                                    : last > keys + 1                ? last
                                                                     : keys));
    }

    void showGroup(std::size_t group)
    {
        if (!m_result)
            return;
        const std::string filter = m_result->filterOf(group);
        session().narrowFilter(filter);
        session().edit([](View& view) { view.place.tab = "table"; });
    }

    std::shared_ptr<const GroupedRecords> m_result;
    std::array<ColumnBox*, 2> m_keys;
    ColumnBox* m_add;
    QToolButton* m_clear;
    Label* m_note = new Label({}, Tone::Muted);
    ListView* m_list;
    BarPlot* m_bars;
};

const PaneRegistration<GroupsPane, RecordSession>
    groupsPane({"groups", QT_TRANSLATE_NOOP("Pane", "Groups"), 41, noDocks}, QuestionPane::suits);

} // namespace

} // namespace tensorscope
