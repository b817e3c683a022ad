#include "model/items/model_lists.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/file_dialogs.h"
#include "views/common/list_view.h"
#include "views/pane.h"

namespace tensorscope {
namespace {

/// The rows of the current matrix that are nearest to one of them.
class NeighboursPane final : public LazyPane {
public:
    explicit NeighboursPane(TensorSession& session)
        : m_session(session), m_list(new ListView(tr("Neighbours"), session.activity())),
          m_job(session.activity(), tr("Finding neighbours"))
    {
        m_vocabulary->setAccessibleName(tr("Vocabulary"));
        m_subject->setAccessibleName(tr("Neighbours of"));
        m_query->setFixedWidth(32 * fontMetrics().averageCharWidth());
        QToolButton* vocabulary = toolButton(tr("Load Vocabulary…"), {}, this, [this] { askForVocabulary(); });
        stack(this, {row({m_title, Stretched{m_vocabulary}, vocabulary}), row({m_query, Stretched{m_subject}}),
                     Stretched{m_list}});
        connect(m_query, &QLineEdit::returnPressed, this, &LazyPane::outdate);
        connect(m_list, &QTableView::activated, this, [this](const QModelIndex& index) {
            m_query->setText(QString("#%1").arg(m_neighbours[m_list->list().itemAt(index.row())].row));
            outdate();
        });
        connect(&m_job, &Job::failed, m_list, &TableView::setPlaceholder);
        connect(&session, &TensorSession::currentChanged, this, &NeighboursPane::takeTensor);
        connect(&session, &TensorSession::rowNamesChanged, this, &NeighboursPane::takeTensor);
    }

    bool isUseful() const override
    {
        const std::optional<TensorId> id = m_session.current();
        return id && (isEmbedding(m_session.tensors()->tensor(*id)) || m_session.rowNames().names);
    }

    std::string command() const override
    {
        const std::optional<TensorId> id = m_session.current();
        View view = id ? m_session.viewOf({*id}) : m_session.view();
        view.limit = listedCount;
        std::erase_if(view.vocabularies, [&](const NameFile& file) { return file.path != m_session.rowNames().path; });
        return commandFor("near", view).add("--row", std::to_string(askedRow().value_or(0))).text();
    }

private:
    static constexpr std::uint64_t listedCount = 30;

    void takeTensor()
    {
        Q_EMIT tabChanged();
        outdate();
    }

    void askForVocabulary()
    {
        const std::optional<TensorId> id = m_session.current();
        if (!id)
            return;
        askForFile(this, tr("Vocabulary"), [this, name = m_session.tensors()->tensor(*id).name](const Path& path) {
            m_session.edit([&](View& view) { view.setNames({name, path}, IdNames::Use::Vocabulary); });
        });
    }

    /// A number is a token first, if the vocabulary has it. After # it is always a row.
    std::optional<std::uint64_t> askedRow() const
    {
        const QString text = m_query->text().trimmed();
        bool isNumber = false;
        const std::uint64_t number = text.mid(text.startsWith('#') ? 1 : 0).remove(',').toULongLong(&isNumber);
        if (text.isEmpty())
            return std::nullopt;
        if (isNumber && text.startsWith('#'))
            return number;
        if (const std::optional<std::int64_t> row = m_session.rowNames().rowOf(text.toStdString()))
            return *row;
        return isNumber ? std::optional(number) : std::nullopt;
    }

    void load() override
    {
        m_job.cancel();
        m_list->list().setContent(neighbourList({}, nullptr));
        m_subject->clear();
        const std::optional<TensorId> id = m_session.current();
        const RowNames& names = m_session.rowNames();
        m_title->setText(id ? shown(m_session.tensors()->tensor(*id).label(), 200) : QString());
        m_vocabulary->setText(names.names ? tr("with the tokens of %1").arg(shown(names.path.filename().native()))
                                          : QString());
        m_query->setPlaceholderText(names.names ? tr("A token, or a row as in #12") : tr("The number of a row"));
        const std::optional<std::uint64_t> row = askedRow();
        if (m_query->text().trimmed().isEmpty() || !id)
            return m_list->setPlaceholder(
                tr("Type a row above, and press Enter, to see those that point the same way."));
        if (!row)
            return m_list->setPlaceholder(names.names
                                              ? tr("The vocabulary has no such token.")
                                              : tr("That is no number of a row. To ask by token, load a vocabulary."));
        const QString token = m_session.cursor().nameOfRow(static_cast<std::int64_t>(*row));
        m_subject->setText(token.isEmpty() ? tr("Row %1").arg(*row) : tr("Row %1: %2").arg(*row).arg(token));
        m_list->setPlaceholder(tr("Reading…"));
        const auto work = [tensors = m_session.tensors(), id = *id, row = *row](Job::Context& job) {
            return nearestRows(*tensors, id, row, listedCount, job.progress);
        };
        m_job.start(work, [this](std::vector<Neighbour> neighbours) {
            m_neighbours = std::move(neighbours);
            m_list->setPlaceholder(tr("No other row has a direction."));
            m_list->list().setContent(neighbourList(m_neighbours, m_session.rowNames().names));
        });
    }

    TensorSession& m_session;
    std::vector<Neighbour> m_neighbours;
    Label* m_title = (new Label)->bold();
    Label* m_vocabulary = new Label({}, Tone::Muted);
    Label* m_subject = new Label;
    QLineEdit* m_query = lineEdit(tr("Row or token"), {});
    ListView* m_list;
    Job m_job;
};

const PaneRegistration<NeighboursPane, TensorSession>
    neighboursPane({"neighbours", QT_TRANSLATE_NOOP("Pane", "Neighbours"), 66, noDocks});

} // namespace

} // namespace tensorscope
