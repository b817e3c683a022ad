#pragma once

#include "model/items/row_window.h"
#include "model/loader/tensors/tensor_cursor.h"

#include <QAbstractTableModel>
#include <QCache>
#include <QTimer>

#include <set>

namespace tensorscope {

/// The values of a cursor's plane, whatever its size. Only the tiles that are on screen are read and kept.
class ValueTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit ValueTableModel(TensorCursor& cursor, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_size.height(); }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_size.width(); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    RowWindow& rows() { return m_rows; }
    RowWindow& columns() { return m_columns; }
    /// The box of the plane that these cells cover.
    Box boxOf(const QModelIndex& topLeft, const QModelIndex& bottomRight) const;

private:
    using TileKey = std::pair<std::int64_t, std::int64_t>;
    static constexpr std::int64_t tileRows = 64;
    static constexpr std::int64_t tileColumns = 32;

    void takePlane();
    void load();

    TensorCursor& m_cursor;
    RowWindow m_rows;
    RowWindow m_columns;
    QSize m_size{0, 0};
    QCache<TileKey, Array> m_tiles{64};
    mutable std::set<TileKey> m_wanted;
    std::set<TileKey> m_loading;
    bool m_hasFailed = false;
    mutable QTimer m_timer;
    Job m_job;
};

} // namespace tensorscope
