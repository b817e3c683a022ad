#include "views/tensors/tensor_compare_pane.h"

#include "model/items/result_lists.h"
#include "model/query/tensor_selection.h"
#include "views/tensors/heatmap_pane.h"

#include <QSplitter>

namespace tensorscope {

TensorComparePane::TensorComparePane(TensorSetPtr a, const QString& nameOfA, Source b, const TensorSelection* changes,
                                     Activity& activity)
    : m_stored(std::move(a)), m_other(std::move(b)), m_difference(activity),
      m_form(new TensorChangesForm(m_stored->info())), m_changes(new ListView(tr("Changes"), activity)),
      m_heatmap(new HeatmapPane(m_difference)), m_job(activity, tr("Comparing"))
{
    QToolButton* options =
        toolButton(tr("Rename or Transpose A"), {}, this, [this] { m_form->setVisible(m_form->isHidden()); });
    options->setCheckable(true);
    m_form->setContentsMargins(6, 0, 6, 4);
    if (changes) {
        options->setChecked(true);
        m_form->setFrom(*changes);
    } else {
        m_form->hide();
    }
    m_verdict->setAccessibleName(tr("Comparison verdict"));
    auto* splitter = new QSplitter;
    splitter->addWidget(m_changes);
    splitter->addWidget(m_heatmap);
    splitter->setSizes({1150, 850});
    stack(this, {row({(new Label(tr("A: %1    B: %2").arg(nameOfA, shown(m_other.name))))->bold(), Stretched{m_verdict},
                      options}),
                 m_form, Stretched{splitter}});

    connect(m_form, &TensorChangesForm::changed, this, &TensorComparePane::compare);
    connect(m_changes, &ListView::chosen, this, &TensorComparePane::choose);
    connect(&m_job, &Job::failed, this, [this](const QString& message) { m_verdict->show(message, Tone::Bad); });
    connect(&m_job, &Job::stoppedByUser, this, [this] { m_verdict->show(tr("Stopped."), Tone::Muted); });
    compare();
}

void TensorComparePane::compare()
{
    TensorSelection selection;
    m_form->applyTo(selection);
    m_verdict->show(tr("Comparing…"), Tone::Muted);
    const auto work = [stored = m_stored, other = m_other, selection](Job::Context& job) {
        const DataSet opened = other.open({}, job.progress);
        if (!std::holds_alternative<TensorSetPtr>(opened))
            throw Error("{} holds records, which cannot be compared with tensors.", other.name);
        const auto [a, b] = selectForComparison(stored, std::get<TensorSetPtr>(opened), selection, job.progress);
        return Result{a, b, std::make_shared<TensorComparison>(compareTensors(*a, *b, job.progress))};
    };
    m_job.start(work, [this](Result result) {
        m_result = std::move(result);
        const TensorComparison& comparison = *m_result.comparison;
        const QString damage = comparison.problems.empty()
                                   ? QString()
                                   : tr(" Left out for damage: %1").arg(shown(comparison.problems.front().text()));
        m_verdict->show(qs(comparison.verdict()) + damage, damage.isEmpty() ? Tone::Plain : Tone::Bad);
        listChanges();
        // Counters and optimizer state change most, but a matrix of weights says more.
        const auto isTelling = [this](const TensorChange& change) {
            const TensorInfo* tensor = change.inA ? &m_result.a->tensor(*change.inA) : nullptr;
            return change.status != Change::Same && tensor && tensor->role == Role::Weight && tensor->shape.size() > 1;
        };
        const auto first = std::ranges::find_if(comparison.tensors, isTelling);
        m_changes->showItem(first == comparison.tensors.end() ? 0 : first - comparison.tensors.begin());
        m_changes->chooseAgain();
    });
}

bool TensorComparePane::setFilter(const std::string& filter)
{
    const bool applies = filter.empty() || !needsStatistics(Filter(filter));
    m_filter = applies ? filter : std::string();
    listChanges();
    return applies;
}

void TensorComparePane::showEvent(QShowEvent* /*event*/)
{
    m_changes->chooseAgain(); // Other tabs have had the use of the distribution.
}

void TensorComparePane::listChanges()
{
    if (!m_result.comparison)
        return;
    const auto narrow = [result = m_result, text = m_filter](std::vector<std::size_t>& items) {
        const auto hitsIn = [filter = Filter(text)](const TensorSetInfo& side) {
            return filterTensors(side, side.allTensors(), filter, [](TensorId) { return nullptr; });
        };
        std::erase_if(items, [&, ofA = hitsIn(result.a->info()), ofB = hitsIn(result.b->info())](std::size_t item) {
            const TensorChange& change = result.comparison->tensors[item];
            return !std::ranges::binary_search(change.inA ? ofA : ofB, change.inA.value_or(change.inB.value_or(0)));
        });
    };
    m_changes->list().setContent(tensorChangeList(m_result.comparison, m_result.a, m_result.b),
                                 m_filter.empty() ? ListModel::Narrow() : narrow);
}

void TensorComparePane::choose(std::size_t item)
{
    if (item >= m_result.comparison->tensors.size())
        return;
    const TensorChange& change = m_result.comparison->tensors[item];
    std::vector<DistributionSource> sides;
    if (change.inA)
        sides.push_back(DistributionSource::ofTensor("A", m_result.a, *change.inA));
    if (change.inB)
        sides.push_back(DistributionSource::ofTensor("B", m_result.b, *change.inB));
    m_difference.setTensor(change.distance && change.inA && change.inB
                               ? tensorDifference(m_result.a, *change.inA, m_result.b, *change.inB)
                               : nullptr);
    m_heatmap->setVisible(m_difference.hasTensor()); // Without it there is room for the note that says why.
    Q_EMIT pairChosen(shown(change.inA ? m_result.a->tensor(*change.inA).label() : change.name, 200), sides);
}

} // namespace tensorscope
