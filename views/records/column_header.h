#pragma once

#include "model/items/record_table_model.h"
#include "views/common/table_view.h"

namespace tensorscope {

/// A header with a column's name, its type and a small histogram.
class ColumnHeader : public QuickHeader {
public:
    ColumnHeader(const RecordTableModel& records, const RecordSession& session, QWidget* parent);

    /// Underlines the column whose distribution is being shown.
    void markColumn(const std::string& name);
    QSize sizeHint() const override;
    int widthFor(int section) const;

protected:
    void paintSection(QPainter* painter, const QRect& area, int section) const override;

private:
    const RecordTableModel& m_records;
    const RecordSession& m_session;
    std::string m_marked;
};

} // namespace tensorscope
