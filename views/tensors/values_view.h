#pragma once

#include "model/items/value_table_model.h"
#include "views/common/table_view.h"

namespace tensorscope {

/// A cursor's plane as a table of values.
class ValuesView : public QWidget {
    Q_OBJECT

public:
    explicit ValuesView(TensorCursor& cursor);

private:
    void fitToPlane();
    void showFocus();
    void copySelection();

    TensorCursor& m_cursor;
    ValueTableModel m_model;
    TableView* m_table = new TableView(tr("Values"));
    Job m_copyJob;
};

} // namespace tensorscope
