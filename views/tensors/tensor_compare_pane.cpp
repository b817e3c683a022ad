#include "model/data/derived_tensors.h"
#include "model/items/result_lists.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_comparison.h"
#include "views/compare_pane.h"
#include "views/dialogs/tensor_changes_form.h"
#include "views/tensors/heatmap_view.h"

#include <QSplitter>

namespace tensorscope {
namespace {

/// Two sets of tensors side by side, largest change first, with a heatmap of the chosen difference.
class TensorComparePane final : public ComparePane {
public:
    explicit TensorComparePane(TensorSession& session)
        : ComparePane(session), m_session(session), m_difference(session.activity()),
          m_options(toolButton(tr("Rename or Transpose A"), {}, this,
                               [this] { m_form->setVisible(m_options->isChecked()); })),
          m_form(new TensorChangesForm(session.tensors()->info())), m_heatmap(new HeatmapView(m_difference))
    {
        m_options->setCheckable(true);
        m_form->setContentsMargins(6, 0, 6, 4);
        m_form->hide();
        verdict()->setContentsMargins(6, 0, 6, 4);
        auto* splitter = new QSplitter;
        splitter->addWidget(changes());
        splitter->addWidget(m_heatmap);
        splitter->setSizes({1150, 850});
        stack(this, {titleRow(m_options), m_form, verdict(), Stretched{splitter}});
        connect(changes(), &ListView::chosen, this, &TensorComparePane::choose);
        connect(m_form, &TensorChangesForm::changed, this,
                [this] { editComparison([this](Comparison& comparison) { comparison.changes = m_form->changes(); }); });
    }

    ~TensorComparePane() override { delete m_heatmap; } // Before its cursor.

private:
    void showOptions(const Comparison& comparison) override
    {
        if (comparison.changes == m_form->changes())
            return;
        const QSignalBlocker blocker(m_form);
        m_form->setChanges(comparison.changes);
        m_options->setChecked(true);
        m_form->show();
    }

    void compare(const View& a, const View& b) override
    {
        m_compared = nullptr;
        m_difference.setTensor(nullptr);
        // A search is typed and then cleared, which should not cost a second reading of both models.
        if (m_unfiltered && std::pair(a, b) == m_unfilteredSides)
            return display(m_unfiltered);
        const auto work = [stored = m_session.shaping().stored, a, b](Job::Context& context) {
            return std::make_shared<const ComparedTensors>(
                compareViews(stored, a, open(b, context.progress), b, context.progress));
        };
        job().start(work, [this, a, b](const std::shared_ptr<const ComparedTensors>& compared) {
            if (a.where.empty()) {
                m_unfiltered = compared;
                m_unfilteredSides = {a, b};
            }
            display(compared);
        });
    }

    void display(const std::shared_ptr<const ComparedTensors>& compared)
    {
        m_compared = compared;
        const TensorComparison& comparison = compared->comparison;
        const QString damage = comparison.problems.empty()
                                   ? QString()
                                   : tr(" Left out for damage: %1").arg(shown(comparison.problems.front().text()));
        verdict()->show(qs(comparison.verdict()) + damage, damage.isEmpty() ? Tone::Plain : Tone::Bad);
        changes()->list().setContent(tensorChangeList({compared, &comparison}, compared->a, compared->b));
        // Counters and optimizer state change most, but a matrix of weights says more.
        const auto isTelling = [&compared](const TensorChange& change) {
            const TensorInfo* tensor = change.inA ? &compared->a->tensor(*change.inA) : nullptr;
            return change.status != Change::Same && tensor && tensor->role == Role::Weight && tensor->shape.size() > 1;
        };
        const auto first = std::ranges::find_if(comparison.tensors, isTelling);
        changes()->showItem(first == comparison.tensors.end() ? 0 : first - comparison.tensors.begin());
        changes()->chooseAgain();
    }

    void choose(std::size_t item)
    {
        if (!m_compared || item >= m_compared->comparison.tensors.size())
            return;
        const auto& [a, b, comparison] = *m_compared;
        const TensorChange& change = comparison.tensors[item];
        std::vector<DistributionSource> sides;
        if (change.inA)
            sides.push_back(DistributionSource::ofTensor("A", a, *change.inA));
        if (change.inB)
            sides.push_back(DistributionSource::ofTensor("B", b, *change.inB));
        const bool hasDifference = change.distance && change.inA && change.inB;
        const TensorSetPtr ofB = change.twin ? deriveTensors(b, {*change.twin}) : b;
        m_difference.setTensor(hasDifference ? tensorDifference(a, *change.inA, ofB, change.twin ? 0 : *change.inB)
                                             : nullptr);
        m_heatmap->setVisible(hasDifference); // Without it there is room for the note that says why.
        Q_EMIT pairChosen(shown(change.label, 200), sides);
    }

    TensorSession& m_session;
    std::shared_ptr<const ComparedTensors> m_compared;
    std::shared_ptr<const ComparedTensors> m_unfiltered;
    std::pair<View, View> m_unfilteredSides;
    TensorCursor m_difference;
    QToolButton* m_options;
    TensorChangesForm* m_form;
    QWidget* m_heatmap;
};

const PaneRegistration<TensorComparePane, TensorSession>
    compareTensorPane({"compare", QT_TRANSLATE_NOOP("Pane", "Compare"), 100, onlyDistribution});

} // namespace

} // namespace tensorscope
