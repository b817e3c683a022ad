#include "views/dialogs/record_dialogs.h"

#include "model/formats/messages/message_types.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/form_dialog.h"

namespace tensorscope {

void askHowToView(QWidget* parent, RecordSession& session, const std::string& column, const Record* sample)
{
    auto* dialog = new FormDialog(parent, QObject::tr("View As"));
    QStringList types;
    for (const DTypeTraits& traits : knownDTypes()) {
        if (isNumeric(traits.dtype) && !traits.name.starts_with('q'))
            types << qs(traits.name);
    }
    QComboBox* type = comboBox(QObject::tr("Type"), types);
    QLineEdit* shape = lineEdit(QObject::tr("Shape"), "28, 28, 1");
    type->setCurrentText("uint8");
    const std::vector<Decoding> plausible = sample ? plausibleDecodings(*sample, column) : std::vector<Decoding>();
    if (const auto raw = std::ranges::find_if(plausible, [](const Decoding& each) { return each.dtype.has_value(); });
        raw != plausible.end()) {
        type->setCurrentText(qs(dtypeName(raw->dtype.value_or(DType::UInt8))));
        shape->setText(qs(raw->text()).section('[', -1).chopped(1));
    }
    dialog->form().addRow(paragraph(
        QObject::tr("Read \"%1\" as an array. Filters, statistics, checks and exports will see the decoded values.")
            .arg(shown(column, 100))));
    dialog->form().addRow(QObject::tr("&Type"), type);
    dialog->form().addRow(QObject::tr("&Shape"), shape);
    dialog->form().addRow(paragraph(QObject::tr("One size may be -1, and any may be the name of a column. Height, "
                                                "width and 1, 3 or 4 channels make a picture.")));
    dialog->ask([&session, column, type, shape] {
        const std::string sizes = shape->text().trimmed().isEmpty() ? "-1" : shape->text().toStdString();
        const Decoding decoding =
            Decoding::parse(fmt::format("{}={}[{}]", column, type->currentText().toStdString(), sizes));
        for (const std::string& name : decoding.sizeColumns()) {
            if (std::ranges::count(session.columns(), name) == 0)
                throw Error("There is no column \"{}\".{}", name, suggestNearest(name, session.columns()));
        }
        session.setDecoding(column, decoding);
    });
}

void askForBoxColumns(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Boxes"));
    const BoxColumns current = session.boxes().value_or(BoxColumns());
    const std::vector<std::string> names = session.columns();
    const auto addChoice = [&](const QString& title, const std::string& chosen) {
        QComboBox* choice = comboBox(title);
        choice->addItem(QObject::tr("none"));
        for (const std::string& name : names) {
            choice->addItem(shown(name, 100));
            if (name == chosen)
                choice->setCurrentIndex(choice->count() - 1);
        }
        dialog->form().addRow(title, choice);
        return choice;
    };
    dialog->form().addRow(
        paragraph(QObject::tr("Name one column that holds groups of four numbers, or four columns side by side.")));
    std::vector<QComboBox*> coordinates;
    for (std::size_t i = 0; i < 4; ++i)
        coordinates.push_back(addChoice(QObject::tr("Coordinates %1").arg(i + 1),
                                        i < current.coordinates.size() ? current.coordinates[i] : ""));
    QComboBox* order =
        comboBox(QObject::tr("Order"), {"ymin, xmin, ymax, xmax", "xmin, ymin, xmax, ymax", "x, y, width, height"});
    order->setCurrentIndex(static_cast<int>(current.order));
    auto* inPixels = new QCheckBox(QObject::tr("In pixels, not fractions of the picture"));
    inPixels->setChecked(current.inPixels);
    dialog->form().addRow(QObject::tr("Order"), order);
    dialog->form().addRow(QString(), inPixels);
    QComboBox* labels = addChoice(QObject::tr("Classes"), current.labels);
    dialog->ask([=, &session] {
        BoxColumns boxes{.order = static_cast<BoxColumns::Order>(order->currentIndex()),
                         .inPixels = inPixels->isChecked(),
                         .masks = current.masks};
        for (const QComboBox* choice : coordinates) {
            if (choice->currentIndex() > 0)
                boxes.coordinates.push_back(names[choice->currentIndex() - 1]);
        }
        if (boxes.coordinates.size() == 2 || boxes.coordinates.size() == 3)
            throw Error("Name one column of coordinates, or four.");
        boxes.labels = labels->currentIndex() > 0 ? names[labels->currentIndex() - 1] : "";
        session.setBoxes(boxes.coordinates.empty() ? std::nullopt : std::optional(boxes));
    });
}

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
        job->start([files](Job::Context&) { return messageTypeNames(files); },
                   [=](const std::vector<std::string>& names) {
                       *definitions = files;
                       dialog->setMistake({});
                       type->clear();
                       if (files.empty())
                           type->addItems({QObject::tr("By content"), "bytes"});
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
    const auto infer = [=, stored = session.stored(), where = session.selection().where] {
        const SchemaForm chosen =
            std::array{SchemaForm::Python, SchemaForm::Text, SchemaForm::Binary}.at(form->currentIndex());
        text->setPlainText(QObject::tr("Reading every record…"));
        copy->setEnabled(false);
        save->setEnabled(false);
        // A parser sees what is stored, however a column is being viewed.
        job->start(
            [=](Job::Context& context) {
                return writeSchema(*selectRecords(stored, {.where = where}, context.progress), chosen,
                                   context.progress);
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
                         saveInBackground(parent, activity, path,
                                          [bytes = *content](const Progress&) { return bytes; });
                     });
    });
    dialog->form().addRow(form);
    dialog->form().addRow(text);
    dialog->resize(760, 520);
    infer();
    dialog->open();
}

} // namespace tensorscope
