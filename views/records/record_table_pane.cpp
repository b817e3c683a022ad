#include "views/records/record_table_pane.h"

#include "model/export/export_preview.h"
#include "model/loader/error_text.h"
#include "model/query/view_commands.h"
#include "views/common/pager.h"
#include "views/common/theme.h"
#include "views/records/record_menus.h"

#include "views/records/marking.h"
#include <QClipboard>
#include <QGuiApplication>
#include <QRandomGenerator>
#include <QScrollBar>

namespace tensorscope {
namespace {

ColumnHeader& headerOf(TableView* table)
{
    return *static_cast<ColumnHeader*>(table->horizontalHeader());
}

const PaneRegistration<RecordTablePane, RecordSession> tableRecordPane({"table", QT_TRANSLATE_NOOP("Pane", "Table"), 10,
                                                                        bothDocks});

} // namespace

RecordTablePane::RecordTablePane(RecordSession& session)
    : m_session(session), m_model(session, devicePixelRatio()), m_copyJob(session.activity(), tr("Copying"))
{
    setUp(m_pinned);
    setUp(m_table);
    m_pinned->setSelectionModel(m_table->selectionModel());
    m_pinned->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pinned->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pinned->setAutoScroll(false);
    m_pinned->setFocusProxy(m_table);
    setFocusProxy(m_table);

    QLineEdit* search = lineEdit(tr("Search columns"), tr("Search columns"));
    search->addAction(themedIcon("search", Tone::Muted), QLineEdit::LeadingPosition);
    search->setClearButtonEnabled(true);
    search->setMaximumWidth(200);
    m_goTo->setMaximumWidth(130);
    m_goTo->setObjectName("goToRecord");
    m_note->setAccessibleName(tr("Table note"));
    auto* left = new QWidget;
    stack(left, {Stretched{m_pinned}, m_belowPinned});
    auto* divider = new QFrame;
    divider->setFrameShape(QFrame::VLine);
    divider->setForegroundRole(QPalette::Mid);
    divider->setFixedWidth(1);
    QBoxLayout* tables = row({left, divider, Stretched{m_table}}, 0);
    tables->setSpacing(0);
    stack(this, {row({search, Stretched{m_note}, new Pager(m_model.window(), tr("Rows")),
                      new MarkButton(session, [this] { return selectedNumbers(); }, {m_table, m_pinned}), m_goTo,
                      toolButton(tr("Random record"), "random", this, [this] { goToRandom(); })},
                     3),
                 tables})
        ->setStretch(1, 1);

    connect(search, &QLineEdit::textChanged, &session, &RecordSession::searchColumns);
    connect(m_goTo, &QLineEdit::returnPressed, this, &RecordTablePane::goToTyped);
    connect(m_table, &TableView::currentMoved, this, [this](const QModelIndex& index) {
        if (m_isFollowing)
            return;
        m_session.goToRecord(m_model.numberAt(index.row()));
        if (const std::string* name = m_model.nameAt(index.column()))
            m_session.select(*name);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &RecordTablePane::noteSelectedRows);
    connect(&m_model, &RecordTableModel::previewsLoaded, this, &RecordTablePane::fitColumns);
    for (const auto signal : {&QAbstractItemModel::columnsInserted, &QAbstractItemModel::columnsRemoved})
        connect(&m_model, signal, this, &RecordTablePane::arrangePinned);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &RecordTablePane::arrangePinned);
    connect(&m_model, &QAbstractItemModel::columnsInserted, this, [selection = m_table->selectionModel()] {
        selection->select(selection->selection(), QItemSelectionModel::Select | QItemSelectionModel::Rows);
    });
    for (const auto signal : {&QAbstractItemModel::columnsInserted, &QAbstractItemModel::columnsRemoved})
        connect(&m_model, signal, this, &RecordTablePane::fitColumns, Qt::QueuedConnection);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &RecordTablePane::fitColumns, Qt::QueuedConnection);
    connectScrolling();
    connectSession();
    m_belowPinned->setFixedHeight(0);
    arrangePinned();
    refreshPlaceholder();
    showSelectedColumn();
}

std::string RecordTablePane::command() const
{
    View view = m_session.view();
    if (!m_session.areTableColumnsPlain())
        view.columns = m_session.tableColumns();
    return commandFor("cat", view).text();
}

void RecordTablePane::connectScrolling()
{
    const QScrollBar* across = m_table->horizontalScrollBar();
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, m_pinned->verticalScrollBar(),
            &QScrollBar::setValue);
    connect(m_pinned->verticalScrollBar(), &QScrollBar::actionTriggered, this,
            [this] { m_table->verticalScrollBar()->setValue(m_pinned->verticalScrollBar()->sliderPosition()); });
    connect(m_pinned->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this] { m_pinned->verticalScrollBar()->setValue(m_table->verticalScrollBar()->value()); });
    connect(m_pinned->horizontalScrollBar(), &QScrollBar::valueChanged, this,
            [this] { m_pinned->horizontalScrollBar()->setValue(0); });
    connect(across, &QScrollBar::rangeChanged, this,
            [this, across] { m_belowPinned->setFixedHeight(across->maximum() > 0 ? across->sizeHint().height() : 0); });
    connect(across, &QScrollBar::valueChanged, this, &RecordTablePane::fitColumns);
}

void RecordTablePane::connectSession()
{
    connect(&m_session, &RecordSession::appearanceChanged, this, [this] { m_widths.clear(); });
    connect(&m_session, &RecordSession::selectedColumnChanged, this, &RecordTablePane::showSelectedColumn);
    connect(&m_session.columns(), &ColumnCatalogue::added, this, &RecordTablePane::showSelectedColumn);
    connect(&m_session.marks(), &Result::changed, this, &RecordTablePane::arrangePinned);
    connect(&m_session.current(), &RecordResult::moved, this, &RecordTablePane::showCurrentRecord);
    // Not at once: the current record follows the rows first.
    connect(&m_session.rows(), &RowsResult::reset, this, &RecordTablePane::showCurrentRecord, Qt::QueuedConnection);
    connect(&m_session, &Session::progressed, this, [this] {
        refreshPlaceholder();
        arrangePinned();
        if (m_awaited)
            goToTyped();
    });
    m_session.state().watch({ViewPart::Order}, this, [this] {
        for (TableView* table : {m_pinned, m_table})
            headerOf(table).viewport()->update();
    });
}

void RecordTablePane::setUp(TableView* table)
{
    auto* header = new ColumnHeader(m_model, m_session, table);
    table->setHorizontalHeader(header);
    table->setModel(&m_model);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(table, &TableView::copyRequested, this, [this] { copy(); });
    connect(table, &TableView::menuRequested, this,
            [this](QMenu* menu, const QModelIndex& index) { fillMenu(menu, index.column(), index); });
    connect(header, &QWidget::customContextMenuRequested, this, [this, header](QPoint position) {
        QMenu* menu = popupMenu(this);
        fillMenu(menu, header->logicalIndexAt(position), {});
        menu->popup(header->mapToGlobal(position));
    });
    connect(header, &QHeaderView::sectionClicked, this, [this](int column) {
        if (const std::string* name = m_model.nameAt(column))
            m_session.select(*name);
    });
    connect(header, &QHeaderView::sectionResized, this, [this, table](int column, int before, int width) {
        if (const std::string* name = m_model.nameAt(column); name && before > 0 && width > 0 && table->underMouse()) {
            m_widths[*name] = width;
            arrangePinned();
        }
    });
}

void RecordTablePane::fillMenu(QMenu* menu, int column, const QModelIndex& cell)
{
    const std::string name = m_model.nameAt(column) ? *m_model.nameAt(column) : std::string();
    if (cell.isValid()) {
        menu->addAction(tr("Copy Rows"), this, [this] { copy(); });
        if (!name.empty())
            menu->addAction(tr("Copy Value"), this, [this, name] { copy(name); });
    }
    if (const Array* items = m_model.itemsAt(cell))
        addValueEntries(menu, m_session, name, items->values);
    addColumnEntries(menu, this, m_session, name);
    addLayoutEntries(menu, name);
}

void RecordTablePane::addLayoutEntries(QMenu* menu, const std::string& name)
{
    const auto add = [&](const QString& title, const std::function<void(Place&)>& change) {
        return menu->addAction(title, this,
                               [this, change] { m_session.edit([&change](View& view) { change(view.place); }); });
    };
    const Place& place = m_session.view().place;
    menu->addSeparator();
    if (std::ranges::count(place.pinned, name) > 0)
        add(tr("Unpin Column"), [name](Place& edited) { std::erase(edited.pinned, name); });
    else if (!name.empty())
        add(tr("Pin Column"), [name](Place& edited) { edited.pinned.push_back(name); });
    if (!name.empty()) {
        add(tr("Hide Column"), [name](Place& edited) {
            std::erase(edited.pinned, name);
            edited.hidden.push_back(name);
        });
    }
    add(tr("Show All Columns"), [](Place& edited) { edited.hidden.clear(); })->setEnabled(!place.hidden.empty());
}

void RecordTablePane::arrangePinned()
{
    const int numberWidth =
        fontMetrics().horizontalAdvance(qs(grouped(std::max<std::uint64_t>(m_session.index().state().records, 100)))) +
        16 + (m_session.marks().count() > 0 ? 22 : 0);
    m_pinned->setColumnWidth(0, numberWidth);
    m_table->setColumnHidden(0, true);
    int width = numberWidth;
    for (int column = 1; column <= std::min(m_model.pinnedCount(), m_model.columnCount() - 1); ++column) {
        m_table->setColumnHidden(column, true);
        width += m_pinned->columnWidth(column);
    }
    m_pinned->parentWidget()->setFixedWidth(std::min(width, std::max(numberWidth, this->width() * 2 / 3)));
    const auto hidden = std::ssize(m_session.columns().names()) - (m_model.columnCount() - 1);
    if (!m_awaited)
        m_note->show(hidden > 0 ? tr("%1 not shown").arg(qs(counted(hidden, "column"))) : QString(), Tone::Muted);
}

/// Sizes each column once, from the rows on screen, when it first comes into view.
void RecordTablePane::fitColumns()
{
    const int firstRow = std::max(0, m_table->rowAt(0));
    const int lastRow =
        std::min(m_model.rowCount(),
                 firstRow + m_table->viewport()->height() / m_table->verticalHeader()->defaultSectionSize() + 1);
    if (firstRow >= lastRow || m_model.columnCount() < 2 || m_model.index(firstRow, 1).data().isNull())
        return;
    int rowHeight = m_table->verticalHeader()->defaultSectionSize();
    const auto fit = [&](TableView* table, int column) {
        const auto [width, isNew] = m_widths.try_emplace(*m_model.nameAt(column), headerOf(table).widthFor(column));
        for (int row = firstRow; isNew && row < lastRow; ++row) {
            const QModelIndex index = m_model.index(row, column);
            const QSize picture = index.data(PictureRole).value<QImage>().size() / devicePixelRatio();
            const int needed = fontMetrics().horizontalAdvance(index.data().toString()) + picture.width() + 24;
            width->second = std::max(width->second, std::min(needed, fontMetrics().averageCharWidth() *
                                                                         (m_model.columnCount() <= 3 ? 90 : 36)));
            rowHeight = std::max(rowHeight, picture.height() + 4);
        }
        table->setColumnWidth(column, width->second);
    };
    for (int column = 1; column <= m_model.pinnedCount(); ++column)
        fit(m_pinned, column);
    for (int column = std::max(m_model.pinnedCount() + 1, m_table->columnAt(0));
         column < m_model.columnCount() && m_table->columnViewportPosition(column) < m_table->width(); ++column)
        fit(m_table, column);
    for (TableView* table : {m_pinned, m_table}) {
        if (rowHeight != table->verticalHeader()->defaultSectionSize())
            table->verticalHeader()->setDefaultSectionSize(rowHeight);
    }
    arrangePinned();
}

void RecordTablePane::refreshPlaceholder()
{
    const bool isFiltered = !m_session.selection().hasAllRecords();
    if (m_session.rows().isComplete())
        m_table->setPlaceholder(isFiltered ? tr("No record matches the filter.") : tr("There are no records."));
    else if (m_session.isPaused())
        m_table->setPlaceholder(tr("Stopped."));
    else
        m_table->setPlaceholder(isFiltered ? tr("Searching…") : tr("Reading…"));
}

void RecordTablePane::showCurrentRecord()
{
    const std::optional<RecordNumber> number = m_session.current().number();
    const QModelIndex current = m_table->currentIndex();
    if (!number || (current.isValid() && m_model.numberAt(current.row()) == number))
        return;
    const std::optional<std::uint64_t> position = m_session.rows().order().rowOf(*number);
    if (!position)
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    const int row = m_model.window().reveal(*position);
    m_table->selectionModel()->setCurrentIndex(m_model.index(row, std::max(0, current.column())),
                                               QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    m_table->verticalScrollBar()->setValue(row - m_table->verticalScrollBar()->pageStep() / 2);
}

void RecordTablePane::showSelectedColumn()
{
    for (TableView* table : {m_pinned, m_table})
        headerOf(table).markColumn(m_session.selectedColumn());
    const std::optional<int> column = m_model.columnNamed(m_session.view().place.selected);
    if (!column || *column <= m_model.pinnedCount())
        return;
    const int left = m_table->columnViewportPosition(*column);
    if (left < 0 || left + m_table->columnWidth(*column) / 2 > m_table->viewport()->width())
        m_table->horizontalScrollBar()->setValue(m_table->horizontalHeader()->sectionPosition(*column));
}

void RecordTablePane::noteSelectedRows()
{
    std::vector<RowsResult::Stretch> rows;
    for (const auto& [first, end] : m_table->selectedRowRanges())
        rows.emplace_back(m_model.window().base() + first, m_model.window().base() + end);
    m_session.rows().setSelected(std::move(rows));
}

std::vector<RecordNumber> RecordTablePane::selectedNumbers() const
{
    std::vector<RecordNumber> numbers;
    for (const auto& [first, end] : m_table->selectedRowRanges()) {
        for (int row = first; row < end && numbers.size() <= MarkButton::mostAtOnce; ++row)
            numbers.push_back(m_model.numberAt(row));
    }
    return numbers;
}

void RecordTablePane::goToTyped()
{
    bool isNumber = false;
    const RecordNumber number = m_goTo->text().remove(QRegularExpression("[,_ ]")).toULongLong(&isNumber);
    m_awaited.reset();
    if (!isNumber)
        return m_note->show(tr("Type a record's number, counted from 0."), Tone::Bad);
    if (m_session.rows().order().rowOf(number)) {
        m_session.goToRecord(number);
        m_note->clear();
        return m_table->setFocus();
    }
    const QString named = qs(grouped(number));
    if (!m_session.rows().isComplete() && !m_session.isPaused()) {
        m_awaited = number;
        m_note->show(tr("Going to record %1 once it is found…").arg(named), Tone::Muted);
    } else if (number < m_session.index().state().records) {
        m_note->show(tr("The filter hides record %1.").arg(named), Tone::Bad);
    } else {
        m_note->show(tr("There is no record %1.").arg(named), Tone::Bad);
    }
}

void RecordTablePane::goToRandom()
{
    if (const RowOrder& rows = m_session.rows().order(); rows.size() > 0)
        m_session.goToRecord(rows.numberAt(QRandomGenerator::global()->bounded(quint64{rows.size()})));
}

void RecordTablePane::copy(const std::string& column)
try {
    if (m_session.rows().selectedCount() == 0)
        return;
    View view = m_session.rows().selectedView();
    view.columns = column.empty() ? m_session.tableColumns() : std::vector{column};
    const auto work = [records = m_session.stored(), view,
                       findings = m_session.reading().findings()](Job::Context& job) {
        const RecordSetPtr selected = selectRecords(records, view, job.progress, {.findings = findings});
        return qs(recordsForClipboard(*withIdsNamed(selected, view.namedColumns()), job.progress));
    };
    m_copyJob.start(work, [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
} catch (const Error& error) {
    m_note->show(errorText(error), Tone::Bad);
}

} // namespace tensorscope
