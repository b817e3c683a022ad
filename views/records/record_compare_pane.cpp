#include "model/items/result_lists.h"
#include "model/loader/records/record_session.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/view_comparison.h"
#include "views/compare_pane.h"

#include <QCheckBox>

namespace tensorscope {
namespace {

constexpr std::size_t mostSharedShown = 10'000;

/// The records of the view against another data set: features ranked by how far they moved, and the records in both.
class RecordComparePane final : public ComparePane {
public:
    explicit RecordComparePane(RecordSession& session)
        : ComparePane(session), m_session(session), m_showShared(toolButton({}, {}, this, [this] { showShared(); }))
    {
        m_showShared->setAccessibleName(tr("Show shared records"));
        auto* controls = new QWidget;
        controls->setLayout(row({m_filtersBoth, m_basis}, 0));
        stack(this, {titleRow(controls), row({Stretched{verdict()}, m_showShared}), Stretched{changes()}});
        connect(changes(), &ListView::chosen, this, &RecordComparePane::choose);
        connect(m_filtersBoth, &QCheckBox::clicked, this, [this](bool isTicked) {
            editComparison([isTicked](Comparison& comparison) { comparison.isFiltered = isTicked; });
        });
        connect(m_basis, &QComboBox::activated, this, [this](int choice) {
            editComparison([columns = m_bases[choice]](Comparison& comparison) { comparison.columns = columns; });
        });
        connect(&session.columns(), &ColumnCatalogue::added, this, [this] {
            if (isUseful())
                showOptions(m_session.view().comparison);
        });
    }

private:
    void showOptions(const Comparison& comparison) override
    {
        m_filtersBoth->setVisible(!m_session.view().where.empty() && !comparison.isOfRest);
        m_filtersBoth->setChecked(comparison.isFiltered);
        m_bases = {{}};
        for (const std::string& name : m_session.columns().names())
            m_bases.push_back({name});
        if (std::ranges::count(m_bases, comparison.columns) == 0)
            m_bases.push_back(comparison.columns);
        m_basis->clear();
        for (const std::vector<std::string>& columns : m_bases)
            m_basis->addItem(columns.empty() ? tr("All columns") : shown(joinNames(columns), 100));
        m_basis->setCurrentIndex(static_cast<int>(std::ranges::find(m_bases, comparison.columns) - m_bases.begin()));
    }

    void compare(const View& a, const View& b) override
    {
        m_showShared->hide();
        m_compared = nullptr;
        const auto work = [stored = m_session.stored(), a, b,
                           findings = m_session.reading().findings()](Job::Context& context) {
            return compareViews(stored, a, open(b, context.progress), b, context.progress, {.findings = findings});
        };
        job().start(work, [this, isOneSided = a.where != b.where && b.where.empty()](ComparedRecords compared) {
            m_compared = std::make_shared<const ComparedRecords>(std::move(compared));
            display(isOneSided);
        });
    }

    void display(bool isOneSided)
    {
        const RecordComparison& comparison = m_compared->comparison;
        const QString filtered = isOneSided ? tr(" The filter applies to A alone.") : QString();
        const QString damage = comparison.problems.empty() ? QString() : tr(" Damaged records are left out.");
        QString misfits;
        for (const std::string& warning : m_compared->warnings)
            misfits += ' ' + shown(warning, 300);
        tell(qs(comparison.driftVerdict() + ' ' + comparison.verdict()).trimmed() + filtered + damage + misfits,
             damage.isEmpty() ? Tone::Plain : Tone::Bad);
        m_showShared->setText(comparison.sharedOfA.size() > mostSharedShown
                                  ? tr("Show the First %1 Shared").arg(qs(grouped(mostSharedShown)))
                                  : tr("Show Shared Records"));
        m_showShared->setHidden(comparison.sharedOfA.empty());
        changes()->list().setContent(columnChangeList({m_compared, &comparison}));
        changes()->showItem(0);
        choose(0);
    }

    void showShared()
    {
        const std::string filter = filterForRecords(rangesOf(m_compared->comparison.sharedOfA.first(mostSharedShown)));
        m_session.edit([&filter](View& view) {
            view.place.tab = "table";
            view.setFilter(filter);
            view.comparison.isFiltered = false; // The numbers are A's.
        });
    }

    void choose(std::size_t item)
    {
        if (!m_compared || item >= m_compared->comparison.columns.size())
            return;
        const ColumnChange& change = m_compared->comparison.columns[item];
        // Values that are all different, such as pictures, have no distribution but that of their sizes.
        const Summary& summary = (change.a ? change.a : change.b)->summary;
        const bool isBySize =
            summary.dtype == DType::String && summary.counts && summary.counts->distinct * 2 > summary.values;
        const Measure measure = isBySize ? Measure::Sizes : Measure::Values;
        std::vector<DistributionSource> sides;
        if (change.a)
            sides.push_back(DistributionSource::ofColumn("A", m_compared->a, change.name, measure));
        if (change.b)
            sides.push_back(DistributionSource::ofColumn("B", m_compared->b, change.name, measure));
        sides.front().isTime = std::ranges::count(m_session.view().dates, change.name) > 0;
        Q_EMIT pairChosen(shown(change.name, 200) + (isBySize ? tr(": sizes in bytes") : QString()), sides);
    }

    RecordSession& m_session;
    std::shared_ptr<const ComparedRecords> m_compared;
    std::vector<std::vector<std::string>> m_bases;
    QComboBox* m_basis = comboBox(tr("Compared columns"));
    QCheckBox* m_filtersBoth = new QCheckBox(tr("Filter B too"));
    QToolButton* m_showShared;
};

const PaneRegistration<RecordComparePane, RecordSession>
    compareRecordPane({"compare", QT_TRANSLATE_NOOP("Pane", "Compare"), 100, onlyDistribution});

} // namespace

} // namespace tensorscope
