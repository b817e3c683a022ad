#pragma once

#include "views/common/controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

namespace tensorscope {

/// A form with OK and Cancel, and a line for what is wrong with it. It deletes itself when it closes.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(QWidget* parent, const QString& title);

    QFormLayout& form() { return *m_form; }
    QDialogButtonBox& buttons() { return *m_buttons; }
    void setMistake(const QString& text);
    /// Opens it. `apply` may throw Error, which keeps it open and is shown.
    void ask(std::function<void()> apply);

private:
    QFormLayout* m_form = new QFormLayout;
    QLabel* m_mistake = paragraph();
    QDialogButtonBox* m_buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
};

} // namespace tensorscope
