#pragma once

#include "model/items/row_window.h"
#include "model/loader/preview_cache.h"
#include "model/loader/record_session.h"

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
    RecordNumber numberAt(int row) const { return m_session.rows().numberAt(m_window.base() + row); }
    /// Null for the column of numbers.
    const std::string* nameAt(int column) const
    {
        return column > 0 && column < columnCount() ? &m_shown[column - 1] : nullptr;
    }
    std::optional<int> columnNamed(std::string_view name) const;

    /// The pinned ones first.
    const std::vector<std::string>& shownColumns() const { return m_shown; }
    bool showsAllColumns() const { return m_shown.size() == m_session.columns().size(); }
    int pinnedCount() const { return static_cast<int>(m_pinned.size()); }
    bool isPinned(const std::string& name) const { return std::ranges::count(m_pinned, name) > 0; }
    void setPinned(const std::string& name, bool pinned);
    void hideColumn(const std::string& name);
    void showAllColumns();
    /// Shows only the columns whose names contain this, and the pinned ones.
    void searchColumns(const QString& text);

Q_SIGNALS:
    void previewsLoaded();
    void picturesMet(const std::string& column);

private:
    void resetPreviews();
    std::vector<std::string> columnsToShow() const;
    void rearrange();
    QVariant cellData(const RecordPreview& preview, int column, int role) const;

    RecordSession& m_session;
    qreal m_pixelRatio;
    RowWindow m_window;
    int m_rowCount = 0;
    mutable PreviewCache m_previews;
    std::vector<std::string> m_shown;
    std::vector<std::string> m_pinned;
    std::set<std::string> m_hidden;
    QString m_search;
};

/// Makes a window follow a session's rows.
void followRows(RowWindow& window, const RecordSession& session);

} // namespace tensorscope
