#pragma once

#include "views/dialogs/form_dialog.h"

namespace tensorscope {

/// A row of a form that picks one of some columns, or none.
class ColumnChoiceBox {
public:
    ColumnChoiceBox(FormDialog& dialog, const QString& title, std::vector<std::string> columns,
                    const std::string& chosen);

    std::optional<std::string> choice() const;

private:
    std::vector<std::string> m_columns;
    QComboBox* m_box;
};

} // namespace tensorscope
