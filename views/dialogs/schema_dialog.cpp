#include "model/export/parser_code.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tensorscope {

void showSchema(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Parse These Records"));
    auto* job = new Job(session.activity(), QObject::tr("Inferring"));
    job->setParent(dialog);
    QComboBox* form =
        comboBox(QObject::tr("Form"), {QObject::tr("Python"), QObject::tr("Parser configuration, as text"),
                                       QObject::tr("Parser configuration, binary")});
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(QObject::tr("Code"));
    text->setReadOnly(true);
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    const auto content = std::make_shared<std::string>();
    QDialogButtonBox& buttons = dialog->buttons();
    buttons.setStandardButtons(QDialogButtonBox::Close);
    QPushButton* copy = buttons.addButton(QObject::tr("Copy"), QDialogButtonBox::ActionRole);
    QPushButton* save = buttons.addButton(QObject::tr("Save…"), QDialogButtonBox::ActionRole);
    const auto infer = [=, stored = session.stored(), view = session.view()] {
        const SchemaForm chosen =
            std::array{SchemaForm::Python, SchemaForm::Text, SchemaForm::Binary}.at(form->currentIndex());
        text->setPlainText(QObject::tr("Reading every record…"));
        copy->setEnabled(false);
        save->setEnabled(false);
        // A parser sees what is stored, however a column is being viewed.
        job->start(
            [stored, view, chosen](Job::Context& context) {
                return writeSchema(*selectRecords(stored, view, context.progress, {ValueForm::Stored}), view.decodings,
                                   chosen, context.progress);
            },
            [=](const WrittenSchema& schema) {
                *content = schema.content;
                text->setPlainText(chosen == SchemaForm::Binary ? qs(humanSize(content->size())) : qs(*content));
                dialog->setMistake(qs(fmt::format("{}", fmt::join(schema.warnings, "\n"))));
                copy->setEnabled(chosen != SchemaForm::Binary);
                save->setEnabled(true);
            });
    };
    QObject::connect(job, &Job::failed, text, &QPlainTextEdit::setPlainText);
    QObject::connect(form, &QComboBox::currentIndexChanged, dialog, infer);
    QObject::connect(copy, &QPushButton::clicked, dialog,
                     [content] { QGuiApplication::clipboard()->setText(qs(*content)); });
    QObject::connect(save, &QPushButton::clicked, dialog, [=, &activity = session.activity()] {
        askForTarget(dialog, QStringList{"parse.py", "parser.pbtxt", "parser.pb"}.at(form->currentIndex()), {},
                     [=, &activity](const Path& path) {
                         saveInBackground(activity, path, [bytes = *content](const Progress&) { return bytes; });
                     });
    });
    dialog->form().addRow(form);
    dialog->form().addRow(text);
    dialog->resize(760, 520);
    infer();
    dialog->open();
}

} // namespace tensorscope
