#include "views/records/record_table_pane.h"

#include "model/analysis/checks/filter_text.h"
#include "model/export/export_preview.h"
#include "model/query/filter/filter_writing.h"
#include "views/common/pager.h"
#include "views/common/theme.h"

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
    m_note->setAccessibleName(tr("Table note"));
    auto* left = new QWidget;
    stack(left, {Stretched{m_pinned}, m_belowPinned});
    auto* divider = new QFrame;
    divider->setFrameShape(QFrame::VLine);
    divider->setForegroundRole(QPalette::Mid);
    divider->setFixedWidth(1);
    QBoxLayout* tables = row({left, divider, Stretched{m_table}}, 0);
    tables->setSpacing(0);
    stack(this, {row({search, Stretched{m_note}, new Pager(m_model.window(), tr("Rows")), m_goTo,
                      toolButton(tr("Random record"), "random", this, [this] { goToRandom(); })},
                     3),
                 tables})
        ->setStretch(1, 1);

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
    connect(search, &QLineEdit::textChanged, &m_model, &RecordTableModel::searchColumns);
    connect(m_goTo, &QLineEdit::returnPressed, this, &RecordTablePane::goToTyped);
    connect(m_table, &TableView::currentMoved, this, [this](const QModelIndex& index) {
        if (const std::string* name = m_model.nameAt(index.column()))
            Q_EMIT columnChosen(*name);
        Q_EMIT recordChosen(m_model.numberAt(index.row()));
    });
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
    connect(&session, &RecordSession::appearanceChanged, this, [this] { m_widths.clear(); });
    connect(&session, &RecordSession::stateChanged, this, [this] {
        refreshPlaceholder();
        arrangePinned();
        if (m_awaited)
            goToTyped();
    });
    m_belowPinned->setFixedHeight(0);
    arrangePinned();
    refreshPlaceholder();
}

void RecordTablePane::setUp(TableView* table)
{
    auto* header = new ColumnHeader(m_model, m_session, table);
    table->setHorizontalHeader(header);
    table->setModel(&m_model);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    const auto fillMenu = [this](QMenu* menu, int column, bool isOnCell) {
        const std::string name = m_model.nameAt(column) ? *m_model.nameAt(column) : std::string();
        if (isOnCell) {
            menu->addAction(tr("Copy Rows"), this, [this] { copy(); });
            if (!name.empty())
                menu->addAction(tr("Copy Value"), this, [this, name] { copy(name); });
        }
        Q_EMIT menuRequested(menu, name, isOnCell);
        addColumnEntries(menu, name);
    };
    connect(table, &TableView::copyRequested, this, [this] { copy(); });
    connect(table, &TableView::menuRequested, this,
            [fillMenu](QMenu* menu, const QModelIndex& index) { fillMenu(menu, index.column(), index.isValid()); });
    connect(header, &QWidget::customContextMenuRequested, this, [this, header, fillMenu](QPoint position) {
        QMenu* menu = popupMenu(this);
        fillMenu(menu, header->logicalIndexAt(position), false);
        menu->popup(header->mapToGlobal(position));
    });
    connect(header, &QHeaderView::sectionClicked, this, [this](int column) {
        if (const std::string* name = m_model.nameAt(column))
            Q_EMIT columnChosen(*name);
    });
    connect(header, &QHeaderView::sectionResized, this, [this, table](int column, int before, int width) {
        if (const std::string* name = m_model.nameAt(column); name && before > 0 && width > 0 && table->underMouse()) {
            m_widths[*name] = width;
            arrangePinned();
        }
    });
}

void RecordTablePane::addColumnEntries(QMenu* menu, const std::string& name)
{
    menu->addSeparator();
    if (!name.empty()) {
        const bool isPinned = m_model.isPinned(name);
        menu->addAction(isPinned ? tr("Unpin Column") : tr("Pin Column"), this,
                        [this, name, isPinned] { m_model.setPinned(name, !isPinned); });
        menu->addAction(tr("Hide Column"), this, [this, name] { m_model.hideColumn(name); });
    }
    menu->addAction(tr("Show All Columns"), &m_model, &RecordTableModel::showAllColumns)
        ->setEnabled(!m_model.showsAllColumns());
}

void RecordTablePane::arrangePinned()
{
    const int numberWidth =
        fontMetrics().horizontalAdvance(qs(grouped(std::max<std::uint64_t>(m_session.index().records, 100)))) + 16;
    m_pinned->setColumnWidth(0, numberWidth);
    m_table->setColumnHidden(0, true);
    int width = numberWidth;
    for (int column = 1; column <= std::min(m_model.pinnedCount(), m_model.columnCount() - 1); ++column) {
        m_table->setColumnHidden(column, true);
        width += m_pinned->columnWidth(column);
    }
    m_pinned->parentWidget()->setFixedWidth(std::min(width, std::max(numberWidth, this->width() * 2 / 3)));
    const auto hidden = std::ssize(m_session.columns()) - std::ssize(m_model.shownColumns());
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
    const bool isFiltered = !m_session.selection().where.empty();
    if (m_session.areRowsComplete())
        m_table->setPlaceholder(isFiltered ? tr("No record matches the filter.") : tr("There are no records."));
    else
        m_table->setPlaceholder(m_session.isPaused() ? tr("Stopped.") : isFiltered ? tr("Searching…") : tr("Reading…"));
}

bool RecordTablePane::showRecord(RecordNumber number)
{
    const std::optional<std::uint64_t> position = m_session.rows().rowOf(number);
    if (!position)
        return false;
    const int row = m_model.window().reveal(*position);
    if (row != m_table->currentIndex().row()) {
        const QModelIndex index = m_model.index(row, std::max(0, m_table->currentIndex().column()));
        m_table->selectionModel()->setCurrentIndex(index,
                                                   QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        m_table->verticalScrollBar()->setValue(row - m_table->verticalScrollBar()->pageStep() / 2);
    }
    return true;
}

void RecordTablePane::markColumn(const std::string& name)
{
    headerOf(m_pinned).markColumn(name);
    headerOf(m_table).markColumn(name);
}

void RecordTablePane::showColumn(const std::string& name)
{
    markColumn(name);
    const std::optional<int> column = m_model.columnNamed(name);
    if (!column || m_model.isPinned(name))
        return;
    const int left = m_table->columnViewportPosition(*column);
    if (left < 0 || left + m_table->columnWidth(*column) / 2 > m_table->viewport()->width())
        m_table->horizontalScrollBar()->setValue(m_table->horizontalHeader()->sectionPosition(*column));
}

void RecordTablePane::goToTyped()
{
    bool isNumber = false;
    const RecordNumber number = m_goTo->text().remove(QRegularExpression("[,_ ]")).toULongLong(&isNumber);
    m_awaited.reset();
    if (!isNumber)
        return m_note->show(tr("Type a record's number, counted from 0."), Tone::Bad);
    if (showRecord(number)) {
        m_note->clear();
        return m_table->setFocus();
    }
    if (!m_session.areRowsComplete() && !m_session.isPaused())
        m_awaited = number;
    const QString reason = m_awaited                            ? tr("Going to record %1 once it is found…")
                           : number < m_session.index().records ? tr("The filter hides record %1.")
                                                                : tr("There is no record %1.");
    m_note->show(reason.arg(qs(grouped(number))), m_awaited ? Tone::Muted : Tone::Bad);
}

void RecordTablePane::goToRandom()
{
    if (const RowOrder& rows = m_session.rows(); rows.size() > 0)
        showRecord(rows.numberAt(QRandomGenerator::global()->bounded(quint64{rows.size()})));
}

std::uint64_t RecordTablePane::selectedCount() const
{
    std::uint64_t count = 0;
    for (const auto& [first, end] : m_table->selectedRowRanges())
        count += end - first;
    return count;
}

std::optional<RecordSelection> RecordTablePane::selectedRows() const
{
    constexpr std::size_t mostListed = 10'000;
    const std::vector<std::pair<int, int>> rows = m_table->selectedRowRanges();
    if (rows.empty())
        return std::nullopt;
    RecordSelection selection = m_session.selection();
    if (std::cmp_equal(rows.front().second - rows.front().first, m_session.rows().size()) &&
        m_session.areRowsComplete())
        return selection;
    std::vector<RecordRange> ranges;
    std::vector<RecordNumber> numbers;
    for (const auto& [first, end] : rows) {
        if (!m_session.rows().isSorted())
            ranges.push_back({m_model.numberAt(first), m_model.numberAt(end - 1) + 1});
        for (int row = first; m_session.rows().isSorted() && row < end && numbers.size() <= mostListed; ++row)
            numbers.push_back(m_model.numberAt(row));
    }
    if (numbers.size() > mostListed)
        throw Error("More than {} sorted rows are selected. Select them with a filter instead.", grouped(mostListed));
    if (ranges.empty())
        ranges = rangesOf(std::move(numbers));
    selection.rows = {ranges.front().first, ranges.back().end};
    if (ranges.size() > 1)
        selection.where = bothFilters(selection.where, filterForRecords(ranges));
    return selection;
}

void RecordTablePane::copy(const std::string& column)
try {
    std::optional<RecordSelection> selection = selectedRows();
    if (!selection)
        return;
    selection->columns = column.empty() ? m_model.shownColumns() : std::vector{column};
    const auto work = [records = m_session.stored(), selection = *selection,
                       findings = m_session.findings()](Job::Context& job) {
        return qs(recordsForClipboard(*selectRecords(records, selection, job.progress, findings.get()), job.progress));
    };
    m_copyJob.start(work, [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
} catch (const Error& error) {
    m_note->show(shown(error.what()), Tone::Bad);
}

} // namespace tensorscope
