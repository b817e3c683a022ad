#pragma once

#include "model/items/row_window.h"

#include <QWidget>

namespace tensorscope {

/// Moves a RowWindow. It shows only when there is more than the window holds.
class Pager : public QWidget {
    Q_OBJECT

public:
    /// `noun` is what the rows are, with a capital.
    Pager(RowWindow& window, const QString& noun);
};

} // namespace tensorscope
