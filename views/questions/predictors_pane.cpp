#include "model/items/question_lists.h"
#include "model/query/view_commands.h"
#include "views/common/list_view.h"
#include "views/plots/bar_plot.h"
#include "views/questions/question_pane.h"

namespace tensorscope {
namespace {

/// The columns by what they say about a target. Choosing one shows its distribution for each class of that.
class PredictorsPane final : public QuestionPane {
public:
    explicit PredictorsPane(RecordSession& session)
        : QuestionPane(session, tr("Ranking")), m_list(new ListView(tr("Predictors"), session.activity())),
          m_bars(new BarPlot(tr("Bars of predictors"), session.activity()))
    {
        ColumnBox* target = bound(
            (new ColumnBox(session, tr("Target"), tr("Column or expression")))->takingExpressions(), &Place::target);
        target->setMinimumContentsLength(22);
        auto* meaning = new Label(tr("Each column by itself: 0 says nothing about it, and 1 says all."), Tone::Muted);
        stack(this, {row({new Label(tr("What predicts"), Tone::Muted), target, Stretched{meaning}}, 3),
                     Stretched{splitter(Qt::Horizontal, {{m_list, 1}, {m_bars, 1}})}});
        connect(&m_list->list(), &ListModel::arranged, this,
                [this] { m_bars->setBars(m_list->list().content(), 1, 1); });
        connect(m_list, &ListView::chosen, this, &PredictorsPane::choose);
        connect(m_bars, &BarPlot::picked, this, [this](std::size_t item) {
            m_list->showItem(item);
            choose(item);
        });
    }

    std::string command() const override
    {
        return commandFor("rank", session().view()).add("--target", place().target).text();
    }

private:
    void showNothing(const QString& reason) override
    {
        m_ranking = nullptr;
        m_list->list().setContent({});
        m_list->setPlaceholder(reason);
    }

    void ask(const Asking& asking) override
    {
        if (place().target.empty())
            return showNothing(tr("Choose what is to be predicted."));
        const auto work = [asking](Job::Context& context) {
            return std::make_shared<const Ranking>(rankSelection(*asking.reading, asking.view, asking.view.place.target,
                                                                 context.progress, asking.options));
        };
        job().start(work, [this](const std::shared_ptr<const Ranking>& ranking) {
            m_ranking = ranking;
            m_list->setPlaceholder(tr("There are no other columns."));
            m_list->list().setContent(rankingList(ranking));
        });
    }

    void choose(std::size_t item)
    {
        if (!m_ranking || item >= m_ranking->columns.size())
            return;
        session().edit([ranked = m_ranking->columns[item]](View& view) {
            view.place.selected = ranked.name;
            view.place.measure = ranked.isByLength ? measureName(Measure::Lengths) : "";
            view.place.splitBy = Filter(view.place.target).soleColumn().value_or("");
        });
    }

    std::shared_ptr<const Ranking> m_ranking;
    ListView* m_list;
    BarPlot* m_bars;
};

const PaneRegistration<PredictorsPane, RecordSession>
    predictorsPane({"predictors", QT_TRANSLATE_NOOP("Pane", "Predictors"), 43, onlyDistribution}, QuestionPane::suits);

} // namespace

} // namespace tensorscope
