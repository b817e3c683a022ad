#pragma once

#include <QHeaderView>
#include <QTableView>

#include <vector>

namespace tensorscope {

/// A header that never looks at the selection. Qt's own asks about every selected cell each time it is painted.
class QuickHeader : public QHeaderView {
public:
    using QHeaderView::QHeaderView;
    void setSelectionModel(QItemSelectionModel* /*selection*/) override;
};

/// A table with fixed rows, our delegate, and words for when it is empty.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const QString& name);

    void setPlaceholder(const QString& text);
    const QString& placeholder() const { return m_placeholder; }
    /// The selected rows in order, without making an index for each cell.
    std::vector<std::pair<int, int>> selectedRowRanges() const;

public Q_SLOTS:
    void copy() { Q_EMIT copyRequested(); }

Q_SIGNALS:
    void copyRequested();
    void currentMoved(const QModelIndex& index);
    /// Receivers add their entries.
    void menuRequested(QMenu* menu, const QModelIndex& index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    QString m_placeholder;
};

} // namespace tensorscope
