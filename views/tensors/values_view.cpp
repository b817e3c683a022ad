#include "views/tensors/values_view.h"

#include "model/export/export_preview.h"
#include "views/common/pager.h"
#include "views/tensors/axis_bar.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tensorscope {

ValuesView::ValuesView(TensorCursor& cursor)
    : m_cursor(cursor), m_model(cursor), m_copyJob(cursor.activity(), tr("Copying"))
{
    auto* bar = new AxisBar(cursor);
    bar->addControl(new Pager(m_model.rows(), tr("Rows")));
    bar->addControl(new Pager(m_model.columns(), tr("Columns")));
    m_table->setModel(&m_model);
    m_table->setSelectionBehavior(QTableView::SelectItems);
    m_table->setSelectionMode(QTableView::ContiguousSelection);
    m_table->verticalHeader()->show();
    m_table->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    stack(this, {bar, Stretched{m_table}});

    connect(&cursor, &TensorCursor::planeChanged, this, &ValuesView::fitToPlane);
    connect(&cursor, &TensorCursor::jumped, this, &ValuesView::showFocus);
    connect(m_table, &TableView::copyRequested, this, &ValuesView::copySelection);
    connect(m_table, &TableView::menuRequested, this,
            [this](QMenu* menu) { menu->addAction(tr("Copy"), m_table, &TableView::copy); });
    connect(m_table, &TableView::currentMoved, this, [this, bar](const QModelIndex& index) {
        const Box cell = m_model.boxOf(index, index);
        bar->setReadOut(qs(shapeText(m_cursor.indexOf(cell[0].start, cell[1].start))));
    });
    fitToPlane();
}

void ValuesView::fitToPlane()
{
    m_table->setPlaceholder(m_cursor.reasonForNoPlane());
    if (!m_cursor.plane())
        return;
    const TensorInfo& plane = m_cursor.plane()->tensor(0);
    const std::size_t width = widthOf(plane.dtype);
    const int digit = fontMetrics().horizontalAdvance('0');
    const int characters = !isNumeric(plane.dtype)                ? (plane.shape[1] == 1 ? 80 : 30)
                           : kindOf(plane.dtype) == Kind::Complex ? 30
                           : isFloat(plane.dtype)                 ? (width == 8 ? 22 : 13)
                           : width == 1                           ? 5
                                                                  : 11;
    m_table->horizontalHeader()->setDefaultSectionSize(digit * characters + 12);
    m_table->horizontalHeader()->setSectionResizeMode(plane.shape[1] < 10'000 ? QHeaderView::Interactive
                                                                              : QHeaderView::Fixed);
    const std::int64_t widest = std::max(m_cursor.labelAlong(0, 0), m_cursor.labelAlong(0, plane.shape[0] - 1));
    m_table->verticalHeader()->setFixedWidth(digit * static_cast<int>(grouped(widest).size()) + 16);
}

void ValuesView::showFocus()
{
    if (const auto& focus = m_cursor.focus()) {
        const int row = m_model.rows().reveal(focus->first);
        const QModelIndex index = m_model.index(row, m_model.columns().reveal(focus->second));
        m_table->setCurrentIndex(index);
        m_table->scrollTo(index, QTableView::PositionAtCenter);
    }
}

void ValuesView::copySelection()
{
    const QItemSelection selection = m_table->selectionModel()->selection();
    if (selection.isEmpty())
        return;
    const auto work =
        [plane = m_cursor.plane(),
         box = m_model.boxOf(selection.front().topLeft(), selection.front().bottomRight())](Job::Context& job) {
            if (itemCount(shapeOf(box)) > 1'000'000)
                throw Error("That is more than the million values that the clipboard takes. Export them instead.");
            if (const std::optional<Problem> problem = plane->verify(0, job.progress))
                throw Damage("{}", problem->text());
            return qs(matrixForClipboard(plane->read(0, box, job.progress)));
        };
    m_copyJob.start(work, [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

} // namespace tensorscope
