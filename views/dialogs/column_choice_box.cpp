#include "views/dialogs/column_choice_box.h"

#include "model/loader/qt_text.h"

#include <QComboBox>

namespace tensorscope {

ColumnChoiceBox::ColumnChoiceBox(FormDialog& dialog, const QString& title, std::vector<std::string> columns,
                                 const std::string& chosen)
    : m_columns(std::move(columns)), m_box(comboBox(title, {QObject::tr("none")}))
{
    for (const std::string& name : m_columns) {
        m_box->addItem(shown(name, 100));
        if (name == chosen)
            m_box->setCurrentIndex(m_box->count() - 1);
    }
    dialog.form().addRow(title, m_box);
}

std::optional<std::string> ColumnChoiceBox::choice() const
{
    return m_box->currentIndex() > 0 ? std::optional(m_columns[m_box->currentIndex() - 1]) : std::nullopt;
}

} // namespace tensorscope
