#include "model/loader/qt_text.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tensorscope {

void askForOrder(QWidget* parent, Session& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Sort"));
    QLineEdit* expression = lineEdit(QObject::tr("Sort by"), QObject::tr("As in  len(tokens)  or  width * height"));
    auto* descends = new QCheckBox(QObject::tr("Greatest first"));
    expression->setText(qs(session.view().sort));
    descends->setChecked(session.view().isDescending);
    dialog->form().addRow(QObject::tr("&Sort by"), expression);
    dialog->form().addRow(QString(), descends);
    dialog->ask([&session, expression, descends] {
        const std::string text = expression->text().trimmed().toStdString();
        if (!text.empty())
            Filter{text, "order"};
        session.edit([&](View& view) { view.setOrder(text, descends->isChecked()); });
    });
}

} // namespace tensorscope
