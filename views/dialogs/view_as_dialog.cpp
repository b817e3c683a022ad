#include "model/analysis/records/decoding_guesses.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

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
            if (!session.columns().has(name))
                throw Error("There is no column \"{}\".{}", name, suggestNearest(name, session.columns().names()));
        }
        session.edit([&](View& view) { view.setDecoding(column, decoding); });
    });
}

} // namespace tensorscope
