#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/pane.h"
#include "views/plots/layer_map_plot.h"
#include "views/tensors/figure_choice.h"

namespace tensorscope {
namespace {

/// Every layer in every save of a run, and which went first.
class RunMapPane final : public LazyPane {
public:
    explicit RunMapPane(TensorSession& session)
        : m_session(session), m_run(*session.run()), m_plot(new LayerMapPlot(session.activity())),
          m_job(session.activity()), m_changeJob(session.activity(), tr("Comparing the saves"))
    {
        auto* readOut = new Label({}, Tone::Muted);
        m_verdict->setAccessibleName(tr("Map verdict"));
        readOut->setAccessibleName(tr("Read-out"));
        m_verdict->setContentsMargins(8, 6, 8, 2);
        m_family->setMinimumContentsLength(22);
        m_plot->setMessage(tr("Reading…"));
        stack(this, {m_verdict, row({figureChoice(session), m_family, Stretched{readOut}}), Stretched{m_plot}});

        m_plot->tellOf(m_job);
        m_plot->tellOf(m_changeJob);
        connect(m_plot, &Plot::readOut, readOut, &QLabel::setText);
        connect(m_plot, &LayerMapPlot::cellChosen, this, &RunMapPane::goTo);
        connect(m_family, &QComboBox::activated, this, &LazyPane::outdate);
        connect(&m_run, &RunSession::healthChanged, this, &LazyPane::outdate);
        connect(&session.folding(), &Result::changed, this, &RunMapPane::listFamilies);
        session.state().watch(&Place::figure, this, [this] { outdate(); });
        listFamilies();
    }

    std::string command() const override
    {
        return commandFor("layers", View::of(m_run.source()))
            .add("--figure", std::string(layerFigureNames.at(static_cast<std::size_t>(figureOfView(m_session)))))
            .addFlag("--all-steps")
            .add("--family", chosenFamily())
            .text();
    }

private:
    std::string chosenFamily() const
    {
        return m_family->currentIndex() > 0 ? m_patterns[m_family->currentIndex() - 1] : "";
    }

    /// The map is of the saves as they are stored, whatever the view leaves out.
    void listFamilies()
    {
        if (m_family->count() == 0)
            m_family->addItem(tr("Any matrix of the layer"));
        const bool isStored = m_session.tensors() == m_session.shaping().stored;
        if (!m_patterns.empty() || !isStored)
            return;
        std::vector<Family> families = m_session.folding().allFamilies();
        std::erase_if(families, [this](const Family& family) {
            return m_session.tensors()->tensor(family.members.front().id).role != Role::Weight;
        });
        std::ranges::transform(families, std::back_inserter(m_patterns), &Family::pattern);
        for (const std::string& name : briefNames(families))
            m_family->addItem(shown(name, 200));
    }

    void load() override
    {
        m_run.start();
        const LayerFigure figure = figureOfView(m_session);
        if (!m_run.run() || m_run.health()->saves.empty())
            return;
        if (figure == LayerFigure::Change && m_withChange.empty())
            return loadChange();
        const auto work = [run = m_run.run(),
                           figures = figure == LayerFigure::Change ? m_withChange : m_run.health()->figures(), figure,
                           family = chosenFamily()](Job::Context& job) {
            return mapLayers(*run, figures, figure, family, job.progress);
        };
        m_job.start(work, [this, isComplete = m_run.isComplete()](LayerMap map) {
            m_verdict->setText(isComplete || map.first ? shown(map.verdict) : tr("Reading the saves…"));
            m_plot->setMap(m_run.run(), std::move(map));
        });
    }

    void loadChange()
    {
        m_job.cancel();
        m_verdict->setText(tr("Reading the saves…"));
        m_plot->setMessage(tr("Reading…"));
        if (!m_run.isComplete() || m_changeJob.isRunning())
            return;
        const auto work = [run = m_run.run(), figures = m_run.health()->figures()](Job::Context& job) {
            return withMovements(*run, figures, job.progress);
        };
        m_changeJob.start(work, [this](RunFigures figures) {
            m_withChange = std::move(figures);
            outdate();
        });
    }

    void goTo(std::size_t save, TensorId tensor)
    {
        const SaveHealth& health = m_run.health()->saves[save];
        const std::optional<WeightFigures>& figures = (*health.figures)[tensor];
        View view = m_session.viewOfSave(save);
        copyParts({}, {ViewPart::Shaping}, view);
        view.place.tab = "heatmap";
        view.place.selected = m_run.run()->saves[save].tensors->tensor(tensor).name;
        view.place.slice.clear();
        Q_EMIT viewRequested(view, figures && figures->finite > 0 && figures->nan + figures->infinite > 0);
    }

    TensorSession& m_session;
    RunSession& m_run;
    RunFigures m_withChange;
    std::vector<std::string> m_patterns;
    QLabel* m_verdict = boldParagraph();
    QComboBox* m_family = comboBox(tr("Family"));
    LayerMapPlot* m_plot;
    Job m_job;
    Job m_changeJob;
};

const PaneRegistration<RunMapPane, TensorSession> runMapPane({"map", QT_TRANSLATE_NOOP("Pane", "Run Map"), 72, noDocks},
                                                             [](const TensorSession& session) {
                                                                 return session.run() != nullptr;
                                                             });

} // namespace

} // namespace tensorscope
