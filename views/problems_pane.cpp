#include "model/items/result_lists.h"
#include "model/loader/records/record_session.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/common/theme.h"
#include "views/pane.h"

#include <QHeaderView>

namespace tensorscope {
namespace {

/// Damage, findings and warnings in one list.
class ProblemsPane : public Pane {
public:
    QString remark() const override { return m_troubles->count() == 0 ? QString() : qs(grouped(m_troubles->count())); }

    QIcon icon() const override
    {
        if (!m_troubles->problems.empty() || hasErrors(m_troubles->findings))
            return themedIcon("error", Tone::Bad);
        return m_troubles->count() > 0 ? themedIcon("warning", Tone::Warning) : QIcon();
    }

    std::string command() const override { return commandFor("check", m_session.checkedView()).text(); }

protected:
    explicit ProblemsPane(Session& session)
        : m_session(session),
          m_repair(toolButton(tr("Write a Clean Copy…"), {}, this, [this] { Q_EMIT exportRequested(true); })),
          m_list(new ListView(tr("Problems"), session.activity()))
    {
        m_state->setAccessibleName(tr("Problems state"));
        m_repair->setToolTip(tr("Writes everything that is intact, and lists what was left out"));
        m_list->setWordWrap(true);
        m_list->verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 8);
        stack(this, {row({Stretched{m_state}, m_repair, m_controls}, 3), Stretched{m_list}});
        connect(m_list, &QTableView::clicked, this, &ProblemsPane::choose);
        connect(m_list, &QTableView::activated, this, &ProblemsPane::choose);
        connect(m_list, &TableView::menuRequested, this, &ProblemsPane::addWaiverEntries);
        connect(&session, &Session::troublesChanged, this, &ProblemsPane::refresh);
    }

    virtual void follow(const Finding& finding) = 0;
    virtual void follow(const Problem& problem) = 0;
    /// What has not been looked at yet, if anything.
    virtual QString unfinished() const = 0;

    virtual void refresh()
    {
        m_troubles = std::make_shared<const Troubles>(m_session.troubles());
        m_list->list().setContent(troubleList(m_troubles));
        m_list->setPlaceholder(unfinished().isEmpty() ? tr("Nothing is wrong.") : tr("Nothing so far."));
        m_state->setText(stateText());
        m_repair->setHidden(m_troubles->problems.empty());
        Q_EMIT tabChanged();
    }

    const Troubles& troubles() const { return *m_troubles; }
    void addControl(QWidget* widget) { m_controls->addWidget(widget); }

private:
    QString stateText() const
    {
        QStringList sentences;
        if (!unfinished().isEmpty())
            sentences << unfinished();
        else if (m_troubles->count() > 0)
            sentences << tr("Click one to see it.");
        if (partOf(m_session.checkedView(), {ViewPart::Selection}) != View())
            sentences << tr("Only what the filter leaves is checked.");
        if (m_troubles->waived > 0)
            sentences << tr("%1 ignored.").arg(qs(counted(m_troubles->waived, "finding")));
        return sentences.join(' ');
    }

    void choose(const QModelIndex& index)
    {
        const std::shared_ptr<const Troubles> troubles = m_troubles;
        const std::size_t item = m_list->list().itemAt(index.row());
        if (const Problem* problem = problemAt(*troubles, item))
            follow(*problem);
        else if (const Finding* finding = findingAt(*troubles, item))
            follow(*finding);
    }

    void addWaiverEntries(QMenu* menu, const QModelIndex& index)
    {
        const Finding* finding = index.isValid() ? findingAt(*m_troubles, m_list->list().itemAt(index.row())) : nullptr;
        if (!finding)
            return;
        const auto add = [&](const QString& title, const Waiver& waiver) {
            menu->addAction(title, this, [this, waiver] {
                m_session.edit([&waiver](View& view) { view.waivers.push_back(waiver); });
            });
        };
        menu->addSeparator();
        add(tr("Ignore This Finding"), Waiver::of(*finding));
        if (std::ranges::count(m_troubles->findings, finding->id, &Finding::id) > 1)
            add(tr("Ignore Every \"%1\"").arg(qs(finding->id)), {finding->id});
    }

    Session& m_session;
    std::shared_ptr<const Troubles> m_troubles = std::make_shared<Troubles>();
    Label* m_state = new Label({}, Tone::Muted);
    QToolButton* m_repair;
    QBoxLayout* m_controls = row({}, 0);
    ListView* m_list;
};

class RecordProblemsPane final : public ProblemsPane {
public:
    explicit RecordProblemsPane(RecordSession& session)
        : ProblemsPane(session), m_session(session),
          m_exportRest(toolButton(tr("Export the Rest…"), {}, this, [this] { Q_EMIT exportRequested(true); })),
          m_check(toolButton(tr("Check the Values"), {}, this, [this] { m_session.findings().check(); }))
    {
        m_exportRest->setToolTip(tr("Exports every record that has no error"));
        addControl(m_exportRest);
        addControl(m_check);
        refresh();
    }

private:
    void follow(const Finding& finding) override
    {
        const bool isAboutPictures =
            finding.id.starts_with("box") || finding.id.starts_with("image") || finding.id == "lists-uneven";
        const bool showsGallery = isAboutPictures && !m_session.columns().withPictures().empty();
        pointAt(finding.where, [&](Place& place) {
            place.tab = showsGallery ? "gallery" : "table";
            if (m_session.columns().has(finding.column))
                place.selected = finding.column;
        });
    }

    void follow(const Problem& problem) override
    {
        if (!problem.record)
            return;
        pointAt({}, [&problem](Place& place) {
            place.tab = "table";
            place.record = problem.record;
        });
    }

    /// The list stays as it is, so that the next one can be clicked too.
    void pointAt(const std::string& filter, const std::function<void(Place&)>& go)
    {
        m_session.edit([&, checked = m_session.checkedView().where](View& view) {
            view.setFilter(filter);
            if (checked != filter)
                view.place.checkedFilter = checked;
            go(view.place);
        });
    }

    QString unfinished() const override
    {
        if (troubles().areValuesChecked)
            return {};
        if (m_session.isPaused())
            return tr("Stopped before every record was read.");
        if (m_session.findings().isWorking() || !m_session.statistics().all()->isComplete)
            return tr("Still looking…");
        return tr("Every checksum has been checked, but not yet the values.");
    }

    void refresh() override
    {
        ProblemsPane::refresh();
        m_check->setVisible(!troubles().areValuesChecked && !m_session.findings().isWorking());
        m_exportRest->setVisible(hasErrors(troubles().findings));
    }

    RecordSession& m_session;
    QToolButton* m_exportRest;
    QToolButton* m_check;
};

class TensorProblemsPane final : public ProblemsPane {
public:
    explicit TensorProblemsPane(TensorSession& session) : ProblemsPane(session), m_session(session) { refresh(); }

private:
    void follow(const Finding& finding) override
    {
        m_session.edit([&finding](View& view) {
            view.place.tab = "heatmap";
            view.place.selected = finding.tensor;
            view.place.slice.clear();
        });
        if (finding.lines)
            m_session.cursor().markLines(*finding.lines);
        else if (finding.firstIndex)
            m_session.cursor().jumpTo({finding.firstIndex->begin(), finding.firstIndex->end()});
    }

    void follow(const Problem& problem) override
    {
        if (!problem.tensor || !m_session.tensors()->info().find(*problem.tensor))
            return;
        m_session.edit([&problem](View& view) {
            view.place.tab = "tensors";
            view.place.selected = *problem.tensor;
        });
    }

    QString unfinished() const override
    {
        if (troubles().areValuesChecked)
            return {};
        return m_session.isPaused() ? tr("Stopped before every tensor was read.") : tr("Still looking…");
    }

    TensorSession& m_session;
};

const PaneRegistration<RecordProblemsPane, RecordSession>
    problemsRecordPane({"problems", QT_TRANSLATE_NOOP("Pane", "Problems"), 80, onlyDistribution});
const PaneRegistration<TensorProblemsPane, TensorSession>
    problemsTensorPane({"problems", QT_TRANSLATE_NOOP("Pane", "Problems"), 80, onlyDistribution});

} // namespace

} // namespace tensorscope
