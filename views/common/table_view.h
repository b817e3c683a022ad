#pragma once

#include "model/items/list_model.h"

#include <QHeaderView>
#include <QTableView>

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

/// A table of results, which sorts, copies and saves itself as CSV.
class ListView : public TableView {
    Q_OBJECT

public:
    ListView(const QString& name, Activity& activity);

    ListModel& list() { return m_list; }
    std::vector<std::size_t> selectedItems() const;
    /// Makes an item current without telling of it as chosen.
    void showItem(std::size_t item);

Q_SIGNALS:
    void chosen(std::size_t item);

private:
    void afterArranging();

    ListModel m_list;
    Job m_copyJob;
    std::optional<std::size_t> m_currentItem;
    bool m_isSized = false;
    bool m_isRestoring = false;
};

} // namespace tensorscope
