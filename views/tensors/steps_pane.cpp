#include "views/tensors/steps_pane.h"

#include "model/items/result_lists.h"
#include "model/query/view_commands.h"

namespace tensorscope {
namespace {

bool isOfRun(const TensorSession& session)
{
    return session.run() != nullptr;
}

const PaneRegistration<StepsPane, TensorSession>
    stepsTensorPane({"steps", QT_TRANSLATE_NOOP("Pane", "Steps"), 70, noDocks}, isOfRun);

} // namespace

StepsPane::StepsPane(TensorSession& session)
    : m_session(session), m_run(*session.run()), m_saves(new ListView(tr("Saves"), session.activity())),
      m_open(toolButton(tr("Open"), {}, this, [this] { openChosenSave(); })),
      m_compare(toolButton(tr("Compare with Previous"), {}, this, [this] { compareWithPrevious(); })),
      m_ridges(new RidgePlot(session.activity())), m_figures(new LinePlot(tr("Tensor by step"), session.activity())),
      m_curves(new CurvesView(session.activity())), m_job(session.activity(), tr("Following the tensor"))
{
    auto* readOut = new Label({}, Tone::Muted);
    m_verdict->setAccessibleName(tr("Verdict"));
    m_saves->setPlaceholder(tr("Opening the saves…"));
    m_saves->setSelectionMode(QTableView::SingleSelection);
    auto* grid = new QGridLayout;
    grid->setSpacing(1);
    grid->addWidget(stacked({row({m_compare, m_open, Stretch()}, 3), Stretched{m_saves}}), 0, 0,
                    m_run.source().log ? 1 : 2, 1);
    grid->addWidget(stacked({row({Stretched{m_title},
                                  toolButton(tr("Other Tensor…"), {}, this, [this] { Q_EMIT partRequested(); })},
                                 3),
                             Stretched{m_ridges}}),
                    0, 1);
    grid->addWidget(m_curves, 1, 0);
    grid->addWidget(stacked({row({m_figure, Stretched{readOut}}, 3), Stretched{m_figures}}), 1, 1);
    for (const int place : {0, 1}) {
        grid->setColumnStretch(place, 1);
        grid->setRowStretch(place, 5 - place);
    }
    stack(this, {row({m_verdict}, 6), grid})->setStretch(1, 1);
    m_curves->setHidden(!m_run.source().log);

    connect(m_figures, &Plot::readOut, readOut, &QLabel::setText);
    connect(m_figure, &QComboBox::currentIndexChanged, this, &StepsPane::drawHistory);
    connect(m_saves, &ListView::chosen, this, [this](std::size_t save) {
        m_save = save;
        refreshButtons();
    });
    connect(m_saves, &QTableView::activated, this, &StepsPane::openChosenSave);
    connect(&m_job, &Job::failed, m_ridges, &Plot::setMessage);
    connect(&m_run, &RunSession::opened, this, &StepsPane::refreshSaves);
    connect(&m_run, &RunSession::healthChanged, this, &StepsPane::refreshSaves);
    connect(&m_run, &RunSession::logChanged, this, [this] { m_curves->setLog(m_run.log()); });
    if (m_run.log())
        m_curves->setLog(m_run.log());
    for (Plot* plot : std::initializer_list<Plot*>{m_ridges, m_figures})
        plot->setMessage(tr("Choose a tensor under Sources."));
    connect(&session, &TensorSession::currentChanged, this, &StepsPane::showTensor);
    showTensor();
    refreshSaves();
}

std::string StepsPane::command() const
{
    return commandFor("check", View::of(m_run.source())).addFlag("--all-steps").text();
}

void StepsPane::compareWithPrevious()
{
    View view = m_session.viewOfSave(m_save - 1);
    view.comparison = {.paths = m_session.viewOfSave(m_save).paths, .isFiltered = true};
    view.place.tab = "compare";
    Q_EMIT viewRequested(view, false);
}

void StepsPane::showTensor()
{
    const std::optional<TensorId> id = m_session.current();
    if (!id)
        return;
    const TensorInfo& tensor = m_session.shaping().stored->tensor(m_session.shaping().storedIds[*id]);
    m_tensor = tensor.label(); // Keys may be numbered anew in each save.
    m_title->setText(shown(tensor.label(), 200));
    loadHistory();
}

void StepsPane::showEvent(QShowEvent* /*event*/)
{
    m_run.start();
    loadHistory();
}

void StepsPane::refreshSaves()
{
    const std::shared_ptr<const Run>& run = m_run.run();
    const RunHealth& health = *m_run.health();
    if (!run)
        return refreshButtons();
    m_saves->list().setContent(saveList(run, m_run.health()));
    if (m_run.isComplete() || health.firstWorse)
        m_verdict->show(qs(health.verdict(*run)), health.firstWorse || health.blowup ? Tone::Bad : Tone::Plain);
    else
        m_verdict->show(
            tr("Looking for NaN and infinity: %1 of %2 saves read").arg(health.saves.size()).arg(run->saves.size()),
            Tone::Muted);
    if (m_run.isComplete() && !m_saves->selectionModel()->hasSelection()) {
        m_save = health.firstWorse.value_or(health.blowup ? health.blowup->save : run->saves.size() - 1);
        m_saves->showItem(m_save);
    }

    std::vector<double> steps;
    for (const Save& save : run->saves) {
        if (run->hasSteps && save.step)
            steps.push_back(static_cast<double>(*save.step));
    }
    m_curves->setSaves(steps);
    refreshButtons();
    loadHistory();
}

void StepsPane::refreshButtons()
{
    const std::vector<SaveHealth>& saves = m_run.health()->saves;
    const bool hasSave = m_saves->selectionModel()->hasSelection();
    m_open->setEnabled(hasSave);
    m_open->setText(hasSave && m_save < saves.size() && !saves[m_save].worse.empty() ? tr("Show the Bad Value")
                                                                                     : tr("Open"));
    m_compare->setEnabled(hasSave && m_save > 0);
}

void StepsPane::openChosenSave()
{
    const std::vector<SaveHealth>& saves = m_run.health()->saves;
    const TensorSetPtr& tensors = m_run.run()->saves[m_save].tensors;
    View view = m_session.viewOfSave(m_save);
    view.place.tab = "tensors";
    const bool hasBadValue = m_save < saves.size() && !saves[m_save].worse.empty();
    if (hasBadValue) {
        const std::vector<TensorId>& worse = saves[m_save].worse;
        const auto followed =
            std::ranges::find(worse, m_tensor, [&tensors](TensorId id) { return tensors->tensor(id).label(); });
        copyParts({}, {ViewPart::Shaping}, view);
        view.place = {.tab = "heatmap",
                      .selected = tensors->tensor(followed == worse.end() ? worse.front() : *followed).name};
    }
    Q_EMIT viewRequested(view, hasBadValue);
}

void StepsPane::loadHistory()
{
    if (!isVisible() || !m_run.run() || m_tensor.empty() || m_loadedTensor == m_tensor)
        return;
    m_loadedTensor = m_tensor;
    m_ridges->setMessage(tr("Reading…"));
    m_figures->setMessage(" ");
    m_job.start(
        [run = m_run.run(), name = m_tensor](Job::Context& job) { return tensorHistory(*run, name, job.progress); },
        [this](std::vector<TensorMoment> history) {
            m_history = std::move(history);
            drawHistory();
        });
}

void StepsPane::drawHistory()
{
    if (m_history.empty())
        return m_ridges->setMessage(tr("This tensor has no numbers to follow."));
    const Run& run = *m_run.run();
    const auto curveOf = [&](const std::string& name, auto valueOf) {
        Curve curve{.name = name, .segments = {{}}};
        for (const TensorMoment& moment : m_history) {
            const bool isFinite = moment.figures.nan + moment.figures.infinite == 0;
            if (const std::optional<Number> value = valueOf(moment))
                curve.segments.front().push_back({static_cast<double>(run.saves[moment.save].step.value_or(0)),
                                                  isFinite ? static_cast<double>(*value) : qQNaN()});
        }
        return curve;
    };
    const auto figure = [&](const std::string& name, auto member) {
        return curveOf(name, [member](const TensorMoment& moment) { return moment.figures.*member; });
    };
    const auto change = [](const TensorMoment& moment) {
        return moment.change ? std::optional<Number>(moment.change->relative) : std::nullopt;
    };
    const std::array<std::vector<Curve>, 4> choices = {
        {{figure("norm", &NumberFigures::norm)},
         {figure("max", &NumberFigures::max), figure("min", &NumberFigures::min)},
         {curveOf("relative change", change)},
         {figure("mean", &NumberFigures::mean), figure("std", &NumberFigures::deviation)}}};
    std::vector<Curve> curves = choices.at(m_figure->currentIndex());
    curves.back().series = curves.size() - 1;
    m_figures->setCurves(std::move(curves), qs(run.axisName()));

    std::vector<Ridge> ridges;
    for (const TensorMoment& moment : m_history)
        ridges.push_back({static_cast<double>(run.saves[moment.save].step.value_or(0)), moment.histogram,
                          moment.figures.nan + moment.figures.infinite});
    m_ridges->setRidges(std::move(ridges), qs(run.axisName()));
}

} // namespace tensorscope
