#include "views/records/record_compare_pane.h"

#include "model/items/result_lists.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {
namespace {

constexpr std::size_t mostSharedShown = 10'000;

} // namespace

RecordComparePane::RecordComparePane(RecordSession& session, const QString& nameOfA, Source b)
    : m_session(session), m_other(std::move(b)),
      m_showShared(toolButton({}, {}, this,
                              [this] {
                                  Q_EMIT filterRequested(
                                      filterForRecords(rangesOf(m_comparison->sharedOfA.first(mostSharedShown))));
                              })),
      m_changes(new ListView(tr("Changes"), session.activity())), m_job(session.activity(), tr("Comparing"))
{
    m_verdict->setAccessibleName(tr("Comparison verdict"));
    m_showShared->setAccessibleName(tr("Show shared records"));
    m_showShared->hide();
    m_basis->addItem(tr("All columns"));
    for (const std::string& name : session.columns())
        m_basis->addItem(shown(name, 100));
    stack(this, {row({(new Label(tr("A: %1    B: %2").arg(nameOfA, shown(m_other.name))))->bold(), Stretch(), m_basis}),
                 row({Stretched{m_verdict}, m_showShared}), Stretched{m_changes}});

    connect(m_basis, &QComboBox::currentIndexChanged, this, &RecordComparePane::compare);
    connect(&session, &RecordSession::visibleChanged, this, &RecordComparePane::compare);
    connect(m_changes, &ListView::chosen, this, &RecordComparePane::choose);
    connect(&m_job, &Job::failed, this, [this](const QString& message) { m_verdict->show(message, Tone::Bad); });
    connect(&m_job, &Job::stoppedByUser, this, [this] { m_verdict->show(tr("Stopped."), Tone::Muted); });
}

void RecordComparePane::showEvent(QShowEvent* /*event*/)
{
    m_a != m_session.visible() ? compare() : m_changes->chooseAgain();
}

void RecordComparePane::compare()
{
    if (!isVisible() || !m_session.visible())
        return;
    m_a = m_session.visible();
    m_verdict->show(tr("Comparing…"), Tone::Muted);
    m_showShared->hide();
    const ColumnChoice columns = m_basis->currentIndex() > 0
                                     ? ColumnChoice::only({m_session.columns()[m_basis->currentIndex() - 1]})
                                     : ColumnChoice::all();
    const auto work = [a = m_a, other = m_other, columns,
                       decodings = m_session.selection().decodings](Job::Context& job) {
        const DataSet opened = other.open({}, job.progress);
        if (!std::holds_alternative<RecordSetPtr>(opened))
            throw Error("{} holds tensors, which cannot be compared with records.", other.name);
        const RecordSetPtr b = decodeColumns(std::get<RecordSetPtr>(opened), decodings);
        return std::pair(b, std::make_shared<const RecordComparison>(compareRecords(*a, *b, columns, job.progress)));
    };
    m_job.start(work, [this](std::pair<RecordSetPtr, std::shared_ptr<const RecordComparison>> result) {
        std::tie(m_b, m_comparison) = std::move(result);
        const QString filtered =
            m_session.selection().where.empty() ? QString() : tr(" The filter applies to A alone.");
        const QString damage = m_comparison->problems.empty() ? QString() : tr(" Damaged records are left out.");
        m_verdict->show(qs(m_comparison->verdict()) + filtered + damage, damage.isEmpty() ? Tone::Plain : Tone::Bad);
        m_showShared->setText(m_comparison->sharedOfA.size() > mostSharedShown
                                  ? tr("Show the First %1 Shared").arg(qs(grouped(mostSharedShown)))
                                  : tr("Show Shared Records"));
        m_showShared->setHidden(m_comparison->sharedOfA.empty());
        m_changes->list().setContent(columnChangeList(m_comparison));
        if (!m_comparison->columns.empty()) {
            m_changes->showItem(0);
            choose(0);
        }
    });
}

void RecordComparePane::choose(std::size_t item)
{
    if (item >= m_comparison->columns.size())
        return;
    const ColumnChange& change = m_comparison->columns[item];
    // Values that are all different, such as pictures, have no distribution but that of their sizes.
    const Summary& summary = (change.a ? change.a : change.b)->summary;
    const bool isBySize =
        summary.dtype == DType::String && summary.counts && summary.counts->distinct * 2 > summary.values;
    const Measure measure = isBySize ? Measure::Sizes : Measure::Values;
    std::vector<DistributionSource> sides;
    if (change.a)
        sides.push_back(DistributionSource::ofColumn("A", m_a, change.name, measure));
    if (change.b)
        sides.push_back(DistributionSource::ofColumn("B", m_b, change.name, measure));
    Q_EMIT pairChosen(shown(change.name, 200) + (isBySize ? tr(": sizes in bytes") : QString()), sides);
}

} // namespace tensorscope
