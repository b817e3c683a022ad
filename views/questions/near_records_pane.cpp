#include "model/items/near_record_list.h"
#include "model/loader/qt_text.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/questions/question_pane.h"

namespace tensorscope {
namespace {

/// The selected records whose vectors point most nearly the same way as that of the current one.
class NearRecordsPane final : public QuestionPane {
public:
    explicit NearRecordsPane(RecordSession& session)
        : QuestionPane(session, tr("Finding neighbours")), m_list(new ListView(tr("Neighbours"), session.activity())),
          m_vectors(new ColumnBox(session, tr("Vectors"), tr("Vectors…"), ColumnBox::hasVectors))
    {
        m_subject->setAccessibleName(tr("Neighbours of"));
        m_goTo->setMaximumWidth(130);
        stack(this,
              {row({bound(m_vectors, &Place::vectors), m_subject, Stretched{m_remark}, m_goTo}, 3), Stretched{m_list}});
        connect(m_list, &QTableView::activated, this,
                [this](const QModelIndex& index) { this->session().goToRecord(m_list->list().itemAt(index.row())); });
        connect(m_goTo, &QLineEdit::returnPressed, this, &NearRecordsPane::goToTyped);
        connect(&session.current(), &RecordResult::moved, this, &LazyPane::outdate);
        connect(&session.statistics(), &Result::changed, this, [this] {
            if (m_hasMetVectors || vectorColumn().empty())
                return;
            m_hasMetVectors = true;
            Q_EMIT tabChanged();
            outdate();
        });
        session.state().watch(&Place::vectors, this, [this] { Q_EMIT tabChanged(); });
    }

    bool isUseful() const override { return m_hasMetVectors || !place().vectors.empty(); }

    std::string command() const override
    {
        View view = session().view();
        view.columns = {vectorColumn()};
        view.limit = listedCount;
        return commandFor("near", view).add("--row", std::to_string(session().current().number().value_or(0))).text();
    }

private:
    static constexpr std::uint64_t listedCount = 30;

    void goToTyped()
    {
        bool isNumber = false;
        const RecordNumber number = m_goTo->text().remove(',').toULongLong(&isNumber);
        if (isNumber && session().rows().order().rowOf(number))
            session().goToRecord(number);
        else
            m_remark->show(tr("No row has that number."), Tone::Bad);
    }

    void showNothing(const QString& reason) override
    {
        m_list->list().setContent({});
        m_list->setPlaceholder(reason);
        m_subject->clear();
        m_remark->clear();
    }

    void ask(const Asking& asking) override
    {
        const std::optional<RecordNumber> number = session().current().number();
        const std::string column = vectorColumn();
        m_vectors->setChoice(column);
        m_hasMetVectors = m_hasMetVectors && !column.empty(); // It is asked again once the statistics are back.
        if (!number || column.empty())
            return showNothing(number ? tr("Choose a column of vectors.") : tr("No records to show."));
        m_subject->setText(tr("Nearest to %1").arg(session().nameOf(*number)));

        const auto work = [asking, column, number = *number](Job::Context& context) {
            View view = asking.view;
            view.columns.clear();
            const RecordSetPtr candidates = selectRecords(*asking.reading, view, context.progress, asking.options);
            const IndexedRecordSet& all = *asking.reading->records;
            const NearRecords near = nearestRecords(all, *candidates, column, number, listedCount, context.progress);
            return std::pair(nearRecordList(all, number, near.neighbours, context.progress), near.remarkOnMisfits());
        };
        job().start(work, [this](std::pair<ListContent, std::string> answer) {
            m_list->list().setContent(std::move(answer.first));
            m_remark->show(answer.second.empty() ? tr("Double-click a row for its own neighbours.") : qs(answer.second),
                           Tone::Muted);
        });
    }

    ListView* m_list;
    ColumnBox* m_vectors;
    Label* m_subject = (new Label)->bold();
    Label* m_remark = new Label({}, Tone::Muted);
    QLineEdit* m_goTo = lineEdit(tr("Neighbours of record"), tr("Go to record"));
    bool m_hasMetVectors = false;
};

const PaneRegistration<NearRecordsPane, RecordSession>
    nearRecordsPane({"neighbours", QT_TRANSLATE_NOOP("Pane", "Neighbours"), 44, onlyInspector}, QuestionPane::suits);

} // namespace

} // namespace tensorscope
