#include "model/analysis/layers/family_ridges.h"
#include "model/analysis/tensors/purpose.h"
#include "model/query/model_selection.h"
#include "model/query/view_commands.h"
#include "views/common/series_list.h"
#include "views/pane.h"
#include "views/plots/line_plot.h"
#include "views/plots/ridge_plot.h"
#include "views/tensors/figure_choice.h"
#include <QCheckBox>

namespace tensorscope {
namespace {

/// A figure against depth with a line for each family, and one family's histograms on one scale.
class LayersPane final : public LazyPane {
public:
    explicit LayersPane(TensorSession& session)
        : m_session(session), m_lines(new LinePlot(tr("Figure by depth"), session.activity())),
          m_ridges(new RidgePlot(session.activity())), m_ridgesJob(session.activity(), tr("Reading the family")),
          m_changeJob(session.activity(), tr("Comparing with the save before"))
    {
        auto* readOut = new Label({}, Tone::Muted);
        auto* log = new QCheckBox(tr("Log"));
        m_lines->hideLegend();
        m_ridges->setAccessibleName(tr("Histograms by depth"));
        m_title->setAccessibleName(tr("Family"));
        QWidget* lines = stacked({row({figureChoice(session), Stretched{readOut}, log}, 3), Stretched{m_lines}});
        QWidget* ridges = stacked({row({Stretched{m_title}}, 7), Stretched{m_ridges}});
        stack(this, {splitter(Qt::Horizontal, {{m_list, 5}, {lines, 9}, {ridges, 6}})});

        connect(m_lines, &Plot::readOut, readOut, &QLabel::setText);
        connect(log, &QCheckBox::toggled, m_lines, &LinePlot::setLogScale);
        connect(m_lines, &LinePlot::pointClicked, this, &LayersPane::choosePoint);
        connect(m_list, &SeriesList::ticked, this, &LayersPane::drawLines);
        connect(m_list, &SeriesList::pointed, m_lines, &LinePlot::highlight);
        connect(m_list, &SeriesList::chosen, this,
                [this](std::size_t family) { select(m_families[family].members.front().id); });
        m_ridges->tellOf(m_ridgesJob);
        connect(&m_ridgesJob, &Job::stoppedByUser, this, [this] { m_drawnIds.clear(); });
        connect(&m_changeJob, &Job::failed, this, &LayersPane::explainNoChange);
        connect(&m_changeJob, &Job::stoppedByUser, this, [this] { explainNoChange(tr("Stopped.")); });
        connect(&session.folding(), &Result::changed, this, &Pane::tabChanged);
        connect(&session.folding(), &Result::changed, this, &LazyPane::outdate);
        connect(&session.figures(), &Result::changed, this, &LazyPane::outdate);
        connect(&session.figures(), &FiguresResult::checked, this, &LazyPane::outdate);
        connect(&session, &TensorSession::currentChanged, this, &LazyPane::outdate);
        session.state().watch(&Place::figure, this, [this] { outdate(); });
    }

    bool isUseful() const override { return m_session.folding().hasLayers(); }

    std::string command() const override
    {
        const std::string_view figure = layerFigureNames.at(static_cast<std::size_t>(figureOfView(m_session)));
        return commandFor("layers", m_session.view()).add("--figure", std::string(figure)).text();
    }

private:
    const TensorInfo& firstOf(const Family& family) const
    {
        return m_session.tensors()->tensor(family.members.front().id);
    }
    void select(TensorId id) { m_session.select(m_session.tensors()->tensor(id).name); }

    void load() override
    {
        if (m_folding != m_session.folding().folding())
            listFamilies();
        if (figureOfView(m_session) == LayerFigure::Change)
            loadChange();
        drawLines();
        drawRidges();
    }

    void listFamilies()
    {
        constexpr std::size_t mostTicked = 24;
        m_folding = m_session.folding().folding();
        std::vector<Family> families;
        std::ranges::copy_if(m_folding->families, std::back_inserter(families), [this](const Family& family) {
            return firstOf(family).role == Role::Weight && isNumeric(firstOf(family).dtype);
        });
        // Biases and scales are of other sizes, and would flatten the lines of the matrices.
        const auto others = std::ranges::stable_partition(
            families, [this](const Family& family) { return isWeightMatrix(firstOf(family)); });
        const std::size_t matrices = families.size() - others.size();
        m_families = std::move(families);
        const std::vector<std::string> names = briefNames(m_families);
        if (names == m_names)
            return;
        m_names = names;
        m_list->setNames(names);
        const std::size_t ticked = std::min(matrices > 0 ? matrices : names.size(), mostTicked);
        m_list->setUnticked({names.begin() + static_cast<std::ptrdiff_t>(ticked), names.end()});
    }

    void loadChange()
    {
        if (m_withChange || m_changeJob.isRunning() || !m_session.figures().report())
            return;
        m_reasonForNoChange.clear();
        const auto work = [view = m_session.view(), now = m_session.tensors(),
                           statistics = m_session.figures().statistics()](Job::Context& job) {
            ModelFigures figures = weightFiguresOf(*statistics);
            addMovements(*saveBefore(view, job.progress), *now, figures, job.progress);
            return figures;
        };
        m_changeJob.start(work, [this](ModelFigures figures) {
            m_withChange = std::move(figures);
            drawLines();
        });
    }

    void explainNoChange(const QString& reason)
    {
        m_reasonForNoChange = reason;
        drawLines();
    }

    void drawLines()
    {
        const LayerFigure figure = figureOfView(m_session);
        if (m_families.empty())
            return m_lines->setMessage(tr("No weights among these differ only in a layer number."));
        if (figure == LayerFigure::Change && !m_withChange)
            return m_lines->setMessage(m_reasonForNoChange.isEmpty() ? tr("Reading…") : m_reasonForNoChange);
        const ModelFigures figures = figure == LayerFigure::Change ? m_withChange.value_or(ModelFigures())
                                                                   : weightFiguresOf(*m_session.figures().statistics());
        const std::vector<std::string> unticked = m_list->unticked();
        const std::set<std::string> leftOut(unticked.begin(), unticked.end());
        std::vector<Curve> curves;
        for (std::size_t i = 0; i < m_families.size(); ++i) {
            if (!leftOut.contains(m_names[i]))
                curves.push_back({m_names[i], i, {figureByDepth(m_families[i], figures, figure)}});
        }
        m_lines->yAxis->setLabel(qs(layerFigureTitle(figure)));
        m_lines->setCurves(std::move(curves), tr("layer"));
    }

    /// That of the current tensor, or else the first.
    void drawRidges()
    {
        if (m_families.empty()) {
            m_ridgesJob.cancel();
            m_drawnIds.clear();
            m_title->clear();
            return m_ridges->setMessage(" ");
        }
        const auto holdsCurrent = [this](const Family& family) {
            return std::ranges::count(family.members, m_session.current(), &Family::Member::id) > 0;
        };
        const auto found = std::ranges::find_if(m_families, holdsCurrent);
        const std::size_t index = found == m_families.end() ? 0 : found - m_families.begin();
        const Family& family = m_families[index];
        m_list->setCurrent(index);
        if (family.ids() == m_drawnIds)
            return;
        m_drawnIds = family.ids();
        m_title->setText(shown(m_names[index], 200));
        m_ridges->setMessage(tr("Reading…"));
        m_ridges->setAccessibleDescription(shown(family.pattern(), 200));
        m_ridgesJob.start(
            [tensors = m_session.tensors(), family](Job::Context& job) {
                return familyRidges(*tensors, family, job.progress);
            },
            [this, index](std::vector<Ridge> ridges) { m_ridges->setRidges(std::move(ridges), tr("layer"), index); });
    }

    /// Of several experts, the one that stands out most.
    void choosePoint(std::size_t family, double layer)
    {
        const auto members = std::ranges::equal_range(m_families[family].members, static_cast<std::uint64_t>(layer), {},
                                                      &Family::Member::layer);
        const ModelFigures figures = m_withChange.value_or(weightFiguresOf(*m_session.figures().statistics()));
        const auto sizeOf = [&](Family::Member member) {
            const std::optional<WeightFigures>& own = figures[member.id];
            const double value = own ? own->value(figureOfView(m_session)).value_or(0) : 0;
            return std::isnan(value) ? qInf() : value;
        };
        if (!members.empty())
            select(std::ranges::max(members, {}, sizeOf).id);
    }

    TensorSession& m_session;
    std::shared_ptr<const Folding> m_folding;
    std::vector<Family> m_families; ///< Of weights.
    std::vector<std::string> m_names;
    std::optional<ModelFigures> m_withChange;
    QString m_reasonForNoChange;
    std::vector<TensorId> m_drawnIds;
    SeriesList* m_list = new SeriesList(tr("Families"));
    Label* m_title = (new Label)->bold();
    LinePlot* m_lines;
    RidgePlot* m_ridges;
    Job m_ridgesJob;
    Job m_changeJob;
};

const PaneRegistration<LayersPane, TensorSession> layersPane({"layers", QT_TRANSLATE_NOOP("Pane", "Layers"), 20,
                                                              noDocks});

} // namespace

} // namespace tensorscope
