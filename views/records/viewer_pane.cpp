#include "model/items/cell_preview.h"
#include "model/query/view_commands.h"
#include "views/pane.h"
#include "views/records/marking.h"
#include "views/records/value_viewer.h"
#include <QKeyEvent>

namespace tensorscope {
namespace {

/// One record's picture as large as there is room for. The arrow keys page through the rows.
class ViewerPane final : public LazyPane {
public:
    explicit ViewerPane(RecordSession& session) : m_session(session), m_viewer(new ValueViewer(session.cursor()))
    {
        setAccessibleName(tr("Viewer"));
        setFocusPolicy(Qt::StrongFocus);
        m_title->setAccessibleName(tr("Viewed record"));
        m_choice->setFocusPolicy(Qt::TabFocus);
        const auto current = [this] {
            const std::optional<RecordNumber> number = m_session.current().number();
            return number ? std::vector{*number} : std::vector<RecordNumber>();
        };
        stack(this, {row({m_choice, toolButton(tr("Previous record"), "back", this, [this] { step(-1); }),
                          toolButton(tr("Next record"), "forward", this, [this] { step(1); }), Stretched{m_title},
                          new MarkButton(session, current, {this})},
                         3),
                     Stretched{m_viewer}});

        connect(m_choice, &QComboBox::activated, this,
                [this](int choice) { m_session.select(m_session.columns().withPictures()[choice]); });
        connect(&session.columns(), &ColumnCatalogue::picturesAdded, this, [this] {
            for (const std::string& name : std::span(m_session.columns().withPictures()).subspan(m_choice->count()))
                m_choice->addItem(shown(name, 100));
            Q_EMIT tabChanged();
            outdate();
        });
        for (const Result* result : std::initializer_list<const Result*>{&session.current(), &session.boxes()})
            connect(result, &Result::changed, this, &LazyPane::outdate);
        for (const Result* result : std::initializer_list<const Result*>{&session.marks(), &session.rows()})
            connect(result, &Result::changed, this, &ViewerPane::showTitle);
        session.state().watch(&Place::selected, this, [this] { outdate(); });
    }

    bool isUseful() const override { return m_choice->count() > 0; }

    std::string command() const override
    {
        View view = partOf(m_session.view(), openingParts.with(readingParts));
        view.rows = {m_shown.value_or(0), m_shown.value_or(0) + 1};
        return commandFor("cat", view).text();
    }

private:
    void showEvent(QShowEvent* event) override
    {
        LazyPane::showEvent(event);
        QMetaObject::invokeMethod(
            this, [this] { setFocus(); }, Qt::QueuedConnection); // After the tabs have given it elsewhere.
    }

    void keyPressEvent(QKeyEvent* event) override
    {
        constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max() / 2;
        switch (event->key()) {
        case Qt::Key_Left:
        case Qt::Key_Up: return step(-1);
        case Qt::Key_Right:
        case Qt::Key_Down: return step(1);
        case Qt::Key_Home: return step(-all);
        case Qt::Key_End: return step(all);
        default: LazyPane::keyPressEvent(event);
        }
    }

    void step(std::int64_t rows)
    {
        const RowOrder& order = m_session.rows().order();
        if (const std::optional<std::uint64_t> row = order.rowOf(m_session.current().number().value_or(0)))
            m_session.goToRecord(order.numberAt(std::clamp<std::int64_t>(static_cast<std::int64_t>(*row) + rows, 0,
                                                                         static_cast<std::int64_t>(order.size()) - 1)));
    }

    void load() override
    {
        const std::vector<std::string>& columns = m_session.columns().withPictures();
        if (const auto chosen = std::ranges::find(columns, m_session.view().place.selected); chosen != columns.end())
            m_choice->setCurrentIndex(static_cast<int>(chosen - columns.begin()));
        const std::shared_ptr<const Record>& record = m_session.current().record();
        m_shown = record ? std::optional(record->origin.number) : std::nullopt;
        showTitle();
        if (!record || m_choice->currentIndex() < 0)
            return m_viewer->clear(tr("There is no picture to show."));
        const std::string& column = columns[m_choice->currentIndex()];
        const ColumnHints& hints = m_session.reading().hints();
        if (const Array* cell = record->find(column))
            m_viewer->showValue({record,
                                 {.column = column, .array = withHint(*cell, hintFor(hints, column))},
                                 hints,
                                 m_session.boxes().columns()});
        else
            m_viewer->clear(record->damage.empty() ? tr("This record has no %1.").arg(shown(column, 100))
                                                   : shown(record->damage));
    }

    void showTitle()
    {
        const RowOrder& order = m_session.rows().order();
        const std::optional<std::uint64_t> row = m_shown ? order.rowOf(*m_shown) : std::nullopt;
        m_viewer->setHidden(!row && m_session.rows().isComplete() && order.size() == 0);
        if (!m_shown || !row)
            return m_title->show(order.size() == 0 ? tr("No records to show.") : QString(), Tone::Muted);
        const bool isMarked = m_session.marks().contains(*m_shown);
        const QString place =
            tr("Record %1, %2 of %3").arg(qs(grouped(*m_shown)), qs(grouped(*row + 1)), qs(grouped(order.size())));
        m_title->show(isMarked ? tr("%1: marked").arg(place) : place, isMarked ? Tone::Warning : Tone::Plain);
    }

    RecordSession& m_session;
    std::optional<RecordNumber> m_shown;
    QComboBox* m_choice = comboBox(tr("Viewed column"));
    Label* m_title = (new Label)->bold();
    ValueViewer* m_viewer;
};

const PaneRegistration<ViewerPane, RecordSession> viewerPane({"viewer", QT_TRANSLATE_NOOP("Pane", "Viewer"), 21,
                                                              noDocks});

} // namespace

} // namespace tensorscope
