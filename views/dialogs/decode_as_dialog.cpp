#include "model/formats/messages/message_types.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

namespace tensorscope {

void askForMessageType(QWidget* parent, Activity& activity, const DecodeAs& current,
                       const std::function<void(const DecodeAs&)>& chosen)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Decode As"));
    auto* job = new Job(activity);
    job->setParent(dialog);
    QComboBox* type = comboBox(QObject::tr("Message type"));
    type->setEditable(true);
    const auto definitions = std::make_shared<std::vector<Path>>();
    const auto listTypes = [=](const std::vector<Path>& files) {
        job->start(
            [files](Job::Context& context) {
                Survey survey(context.progress);
                return messageTypeNames(files, survey);
            },
            [=](const std::vector<std::string>& names) {
                *definitions = files;
                dialog->setMistake({});
                type->clear();
                if (files.empty())
                    type->addItems({QObject::tr("By content"), "bytes", "fields"});
                for (const std::string& name : names)
                    type->addItem(qs(name));
                type->setCurrentIndex(std::max(0, type->findText(qs(current.type))));
            });
    };
    QObject::connect(job, &Job::failed, dialog, &FormDialog::setMistake);
    dialog->form().addRow(QObject::tr("&Type"), type);
    dialog->form().addRow(QString(), toolButton(QObject::tr("Use My Own .proto or Descriptor Set…"), {}, dialog, [=] {
                              askForFile(dialog, QObject::tr("Message definitions"),
                                         [listTypes](const Path& path) { listTypes({path}); });
                          }));
    listTypes(current.definitions);
    dialog->ask([=] {
        chosen(
            {type->currentText() == QObject::tr("By content") ? "" : type->currentText().toStdString(), *definitions});
    });
}

} // namespace tensorscope
