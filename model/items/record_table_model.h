#pragma once

#include "model/items/row_window.h"
#include "model/loader/records/preview_cache.h"
#include "model/loader/records/record_session.h"

#include <QAbstractTableModel>

namespace tensorscope {

/// A row for each visible record and a column for each feature, after a first column of record numbers.
class RecordTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr QSize thumbnailSize{72, 48};

    RecordTableModel(RecordSession& session, qreal pixelRatio, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shown.size()) + 1;
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    RowWindow& window() { return m_window; }
    RecordNumber numberAt(int row) const { return m_session.rows().order().numberAt(m_window.base() + row); }
    /// Null for the column of numbers.
    const std::string* nameAt(int column) const
    {
        return column > 0 && column < columnCount() ? &m_shown[column - 1] : nullptr;
    }
    std::optional<int> columnNamed(std::string_view name) const;

    /// How many of the columns after that of numbers are pinned.
    int pinnedCount() const { return m_pinnedCount; }
    /// Null unless the cell is on screen, and its items are few and short.
    const Array* itemsAt(const QModelIndex& index) const;

Q_SIGNALS:
    void previewsLoaded();

private:
    void resetPreviews();
    void takeColumns();
    QVariant cellData(const RecordPreview& preview, int column, int role) const;

    RecordSession& m_session;
    qreal m_pixelRatio;
    RowWindow m_window;
    int m_rowCount = 0;
    mutable PreviewCache m_previews;
    std::vector<std::string> m_shown;
    int m_pinnedCount = 0;
};

/// Makes a window follow the rows.
void followRows(RowWindow& window, const RowsResult& rows);

} // namespace tensorscope
