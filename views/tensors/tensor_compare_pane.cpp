#include "model/data/derived_tensors.h"
#include "model/items/result_lists.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_comparison.h"
#include "views/compare_pane.h"
#include "views/dialogs/tensor_changes_form.h"
#include "views/tensors/heatmap_view.h"

#include "model/items/model_lists.h"
#include "model/view/field_values.h"
#include "views/plots/line_plot.h"
#include <QTabWidget>

namespace tensorscope {
namespace {

/// Two sets of tensors side by side: what moved, by scope and by depth, and a heatmap of the chosen difference.
class TensorComparePane final : public ComparePane {
public:
    explicit TensorComparePane(TensorSession& session)
        : ComparePane(session), m_session(session), m_difference(session.activity()),
          m_options(toolButton(tr("Rename or Transpose A"), {}, this,
                               [this] { m_form->setVisible(m_options->isChecked()); })),
          m_form(new TensorChangesForm(session.tensors()->info())), m_heatmap(new HeatmapView(m_difference)),
          m_scopes(new ListView(tr("Change by scope"), session.activity())),
          m_depth(new LinePlot(tr("Change by depth"), session.activity()))
    {
        m_options->setCheckable(true);
        m_form->setContentsMargins(6, 0, 6, 4);
        m_form->hide();
        m_tolerance->setFixedWidth(14 * fontMetrics().averageCharWidth());
        m_tolerance->setToolTip(
            tr("Tensors with |A−B| / |A| up to this are close, which is no difference. As in 1e-3"));
        m_depth->hideLegend();
        m_depth->yAxis->setLabel(tr("|A−B| / |A|"));
        changes()->setTextElideMode(Qt::ElideMiddle);
        auto* readOut = new Label({}, Tone::Muted);
        readOut->setContentsMargins(6, 0, 6, 0);
        m_depthPart = stacked({Stretched{m_depth}, readOut});
        m_sides->setDocumentMode(true);
        m_sides->setAccessibleName(tr("Sides of the comparison"));
        m_sides->addTab(splitter(Qt::Vertical, {{m_scopes, 1}, {m_depthPart, 1}}), tr("By Layer"));
        m_sides->addTab(m_heatmap, tr("Difference"));
        auto* controls = new QWidget;
        controls->setLayout(row({m_tolerance, m_options}, 0));
        stack(this, {titleRow(controls), m_form, verdict(),
                     Stretched{splitter(Qt::Horizontal, {{changes(), 13}, {m_sides, 8}})}});

        connect(changes(), &ListView::chosen, this, &TensorComparePane::choose);
        for (const auto signal : {&QTableView::clicked, &QTableView::activated})
            connect(changes(), signal, this, [this] { m_sides->setCurrentWidget(m_heatmap); });
        connect(m_scopes, &QTableView::activated, this, [this](const QModelIndex& index) {
            const std::string scope = m_judged->overview.scopes[m_scopes->list().itemAt(index.row())].scope;
            m_session.edit([&scope](View& view) { view.scope = scope; });
        });
        connect(m_depth, &Plot::readOut, readOut, &QLabel::setText);
        connect(m_tolerance, &QLineEdit::editingFinished, this, &TensorComparePane::applyTolerance);
        connect(m_form, &TensorChangesForm::changed, this,
                [this] { editComparison([this](Comparison& comparison) { comparison.changes = m_form->changes(); }); });
    }

    ~TensorComparePane() override { delete m_heatmap; } // Before its cursor.

private:
    struct Remembered {
        View a;
        View b;
        std::shared_ptr<const ComparedTensors> compared;
    };

    void applyTolerance()
    try {
        std::optional<double> tolerance;
        if (const QString text = m_tolerance->text().trimmed(); !text.isEmpty())
            field_values::parse(text.toStdString(), tolerance.emplace());
        editComparison([tolerance](Comparison& comparison) { comparison.tolerance = tolerance; });
    } catch (const Error& error) {
        Q_EMIT m_session.activity().failed(tr("For the tolerance, %1").arg(shown(error.what())));
    }

    void showOptions(const Comparison& comparison) override
    {
        m_tolerance->setText(comparison.tolerance ? qs(field_values::textOf(*comparison.tolerance)) : QString());
        if (comparison.changes == m_form->changes())
            return;
        const QSignalBlocker blocker(m_form);
        m_form->setChanges(comparison.changes);
        m_options->setChecked(true);
        m_form->show();
    }

    void compare(const View& a, const View& b) override
    {
        m_judged = nullptr;
        m_difference.setTensor(nullptr);
        m_scopes->list().setContent({});
        m_depth->setMessage(" ");
        // Neither a tolerance, nor a search that is typed and then cleared, should cost another reading of both models.
        std::shared_ptr<const ComparedTensors> known;
        for (const Remembered& each : {m_unfiltered, m_latest}) {
            if (each.compared && each.a == a && each.b == b)
                known = each.compared;
        }
        const auto work = [known, stored = m_session.shaping().stored, a, b,
                           options = m_session.view().comparison](Job::Context& context) {
            Progress& progress = context.progress;
            const auto compared =
                known
                    ? known
                    : std::make_shared<const ComparedTensors>(compareViews(stored, a, open(b, progress), b, progress));
            return std::pair(compared, std::make_shared<const JudgedTensors>(judge(*compared, options, progress)));
        };
        job().start(work, [this, a, b](const auto& result) {
            m_latest = {a, b, result.first};
            if (a.where.empty() && a.scope.empty())
                m_unfiltered = m_latest;
            m_judged = result.second;
            display();
        });
    }

    void display()
    {
        const ComparedTensors& compared = m_judged->compared;
        const TensorComparison& comparison = compared.comparison;
        QString text = shown(m_judged->overview.verdict);
        if (!m_session.view().comparison.where.empty())
            text += tr(" The filter holds for %1 of %2.")
                        .arg(qs(grouped(comparison.tensors.size())), qs(counted(m_judged->total, "tensor")));
        if (!comparison.problems.empty())
            text += tr(" Left out for damage: %1").arg(shown(comparison.problems.front().text()));
        tell(text, comparison.problems.empty() ? Tone::Plain : Tone::Bad);
        changes()->list().setContent(tensorChangeList({m_judged, &comparison}, compared.a, compared.b));
        m_scopes->list().setContent(scopeChangeList(m_judged->overview.scopes));
        m_depth->setCurves(m_judged->overview.byDepth, tr("layer"));
        m_depthPart->setHidden(m_judged->overview.byDepth.empty());
        changes()->showItem(0);
        changes()->chooseAgain();
    }

    void choose(std::size_t item)
    {
        if (!m_judged || item >= m_judged->compared.comparison.tensors.size())
            return;
        const auto& [a, b, comparison] = m_judged->compared;
        const TensorChange& change = comparison.tensors[item];
        std::vector<DistributionSource> sides;
        if (change.inA)
            sides.push_back(DistributionSource::ofTensor(sideNames().front(), a, *change.inA));
        if (change.inB)
            sides.push_back(DistributionSource::ofTensor(sideNames().back(), b, *change.inB));
        const bool hasDifference = change.distance && change.inA && change.inB;
        const TensorSetPtr ofB = change.twin ? deriveTensors(b, {*change.twin}) : b;
        m_difference.setTensor(hasDifference ? tensorDifference(a, *change.inA, ofB, change.twin ? 0 : *change.inB)
                                             : nullptr);
        m_sides->setTabEnabled(m_sides->indexOf(m_heatmap), hasDifference);
        Q_EMIT pairChosen(shown(change.label, 200), sides);
    }

    TensorSession& m_session;
    std::shared_ptr<const JudgedTensors> m_judged;
    Remembered m_latest;
    Remembered m_unfiltered;
    TensorCursor m_difference;
    QToolButton* m_options;
    TensorChangesForm* m_form;
    QWidget* m_heatmap;
    ListView* m_scopes;
    LinePlot* m_depth;
    QWidget* m_depthPart = nullptr;
    QLineEdit* m_tolerance = lineEdit(tr("Tolerance"), tr("Tolerance"));
    QTabWidget* m_sides = new QTabWidget;
};

const PaneRegistration<TensorComparePane, TensorSession>
    compareTensorPane({"compare", QT_TRANSLATE_NOOP("Pane", "Compare"), 100, onlyDistribution});

} // namespace

} // namespace tensorscope
