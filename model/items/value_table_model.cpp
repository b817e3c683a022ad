#include "model/items/value_table_model.h"

#include "model/items/cell_preview.h"
#include "model/items/roles.h"
#include "model/loader/qt_text.h"

#include <cmath>

namespace tensorscope {

ValueTableModel::ValueTableModel(TensorCursor& cursor, QObject* parent)
    : QAbstractTableModel(parent), m_cursor(cursor), m_job(cursor.activity())
{
    for (const RowWindow* window : {&m_rows, &m_columns}) {
        connect(window, &RowWindow::moved, this, [this] {
            beginResetModel();
            m_size = {m_columns.size(), m_rows.size()};
            endResetModel();
        });
    }
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &ValueTableModel::load);
    connect(&m_job, &Job::failed, this, [this] { m_hasFailed = true; }); // The cursor's own check says why.
    connect(&cursor, &TensorCursor::planeChanged, this, &ValueTableModel::takePlane);
    takePlane();
}

void ValueTableModel::takePlane()
{
    m_job.cancel();
    m_tiles.clear();
    m_wanted.clear();
    m_hasFailed = false;
    const Shape shape = m_cursor.plane() ? m_cursor.plane()->tensor(0).shape : Shape{0, 0};
    if (std::cmp_not_equal(shape[0], m_rows.total()) || std::cmp_not_equal(shape[1], m_columns.total())) {
        m_rows.reset(shape[0]);
        m_columns.reset(shape[1]);
    } else if (!m_size.isEmpty()) { // Stepping through planes keeps the place.
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
        Q_EMIT headerDataChanged(Qt::Vertical, 0, 0);
    }
}

QVariant ValueTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Box cell = boxOf(index, index);
    const TileKey key(cell[0].start / tileRows, cell[1].start / tileColumns);
    const Array* tile = m_tiles.object(key);
    if (!tile) {
        if (!m_hasFailed && m_wanted.insert(key).second)
            m_timer.start();
        return {};
    }
    const Values values = tile->values;
    const std::size_t item = cell[0].start % tileRows * tile->layout.shape[1] + cell[1].start % tileColumns;
    switch (role) {
    case Qt::DisplayRole: return itemText(values, item);
    case Qt::ToolTipRole:
        return plainTip(qs(shapeText(m_cursor.indexOf(cell[0].start, cell[1].start))) + " = " + itemText(values, item));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue((isNumeric(values.dtype) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    case ToneRole: {
        const Number number = isNumeric(values.dtype) ? numberAt(values, item) : 1;
        return QVariant::fromValue(!number.isFinite() ? Tone::Bad : number == 0 ? Tone::Muted : Tone::Plain);
    }
    default: return {};
    }
}

QVariant ValueTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || !m_cursor.plane())
        return {};
    const bool isRow = orientation == Qt::Vertical;
    return m_cursor.titleAlong(isRow ? 0 : 1, static_cast<std::int64_t>((isRow ? m_rows : m_columns).base()) + section);
}

Box ValueTableModel::boxOf(const QModelIndex& topLeft, const QModelIndex& bottomRight) const
{
    return {
        {static_cast<std::int64_t>(m_rows.base()) + topLeft.row(), bottomRight.row() - topLeft.row() + 1},
        {static_cast<std::int64_t>(m_columns.base()) + topLeft.column(), bottomRight.column() - topLeft.column() + 1}};
}

void ValueTableModel::load()
{
    const std::set<TileKey> wanted = std::exchange(m_wanted, {});
    if (!m_cursor.plane() || (m_job.isRunning() && std::ranges::includes(m_loading, wanted)))
        return;
    m_loading = wanted;
    const auto work = [plane = m_cursor.plane(), wanted](Job::Context& job) {
        const Shape& shape = plane->tensor(0).shape;
        std::map<TileKey, Array> tiles;
        for (const auto& [row, column] : wanted) {
            job.progress.throwIfCancelled();
            const auto extent = [](std::int64_t tile, std::int64_t size, std::int64_t all) {
                return Extent{tile * size, std::min(size, all - tile * size)};
            };
            if (row * tileRows < shape[0] && column * tileColumns < shape[1])
                tiles[{row, column}] = plane->read(
                    0, {extent(row, tileRows, shape[0]), extent(column, tileColumns, shape[1])}, job.progress);
        }
        return tiles;
    };
    m_job.start(work, [this](const std::map<TileKey, Array>& tiles) {
        for (const auto& [key, tile] : tiles)
            m_tiles.insert(key, new Array(tile));
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    });
}

} // namespace tensorscope
