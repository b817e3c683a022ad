#include "model/items/model_lists.h"
#include "model/query/view_commands.h"
#include "views/common/list_view.h"
#include "views/logs/log_pane.h"

namespace tensorscope {
namespace {

/// The runs of a search, with their settings beside where their metrics ended.
class HyperparametersPane final : public LazyPane {
public:
    explicit HyperparametersPane(RecordSession& session)
        : m_session(session), m_list(new ListView(tr("Hyperparameters"), session.activity())),
          m_plot(toolButton(tr("Show Their Curves"), {}, this, [this] { showCurves(); })), m_job(session.activity())
    {
        m_list->horizontalHeader()->setStretchLastSection(false);
        m_list->setTextElideMode(Qt::ElideMiddle);
        m_plot->setEnabled(false);
        stack(this,
              {row({Stretched{new Label(tr("Click a heading to sort, and select runs to compare them."), Tone::Muted)},
                    m_plot}),
               Stretched{m_list}});
        connect(m_list, &ListView::chosen, m_plot, [this] { m_plot->setEnabled(true); });
        connect(m_list, &QTableView::activated, this, &HyperparametersPane::showCurves);
        connect(&session.log(), &Result::changed, this, [this] {
            if (const std::shared_ptr<const Log>& log = m_session.log().log())
                m_hasAny =
                    std::ranges::any_of(log->runs, [](const LoggedRun& run) { return !run.hyperparameters.empty(); });
            Q_EMIT tabChanged();
            outdate();
        });
    }

    bool isUseful() const override { return m_hasAny; }
    std::string command() const override { return commandFor("curves", m_session.view()).addFlag("--json").text(); }

private:
    void load() override
    {
        const std::shared_ptr<const Log> log = m_session.log().log();
        m_list->setPlaceholder(log ? tr("No run logged hyperparameters.") : tr("Reading…"));
        m_job.start([log](Job::Context&) { return std::make_shared<const Trials>(log ? trialsOf(*log) : Trials()); },
                    [this](const std::shared_ptr<const Trials>& trials) {
                        m_trials = trials;
                        m_list->list().setContent(trials->trials.empty() ? ListContent() : trialList(trials));
                    });
    }

    void showCurves()
    {
        const std::shared_ptr<const Log> log = m_session.log().log();
        const std::vector<std::size_t> chosen = m_list->selectedItems();
        if (!log || chosen.empty())
            return;
        m_session.edit([&](View& view) {
            view.place.tab = "curves";
            view.place.hiddenRuns.clear();
            for (const LoggedRun& run : log->runs) {
                const auto holdsRun = [&](std::size_t trial) {
                    return (run.name + '/').starts_with(m_trials->trials[trial].run + '/');
                };
                if (std::ranges::none_of(chosen, holdsRun))
                    view.place.hiddenRuns.push_back(run.name);
            }
        });
    }

    RecordSession& m_session;
    bool m_hasAny = false;
    std::shared_ptr<const Trials> m_trials;
    ListView* m_list;
    QToolButton* m_plot;
    Job m_job;
};

const PaneRegistration<HyperparametersPane, RecordSession>
    hyperparametersPane({"hparams", QT_TRANSLATE_NOOP("Pane", "Hyperparameters"), 4, noDocks}, LogPane::suits);

} // namespace

} // namespace tensorscope
