#include "views/dialogs/form_dialog.h"

#include "model/io/error.h"
#include "model/loader/error_text.h"
#include "views/common/theme.h"

namespace tensorscope {

FormDialog::FormDialog(QWidget* parent, const QString& title) : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(fontMetrics().averageCharWidth() * 70);
    QPalette alarming = palette();
    alarming.setColor(QPalette::WindowText, toneColour(palette(), Tone::Bad));
    m_mistake->setPalette(alarming);
    m_mistake->setAccessibleName(tr("Mistake"));
    m_mistake->hide();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form, 1);
    layout->addWidget(m_mistake);
    layout->addWidget(m_buttons);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void FormDialog::setMistake(const QString& text)
{
    m_mistake->setText(text);
    m_mistake->setHidden(text.isEmpty());
}

void FormDialog::ask(std::function<void()> apply)
{
    connect(m_buttons, &QDialogButtonBox::accepted, this, [this, apply = std::move(apply)] {
        try {
            apply();
            accept();
        } catch (const Error& error) {
            setMistake(errorText(error));
        }
    });
    open();
}

} // namespace tensorscope
