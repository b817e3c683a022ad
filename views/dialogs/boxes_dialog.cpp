#include "views/dialogs/column_choice_box.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

#include <QCheckBox>

namespace tensorscope {

void askForBoxColumns(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Boxes"));
    const BoxColumns current = session.boxes().columns().value_or(BoxColumns());
    const std::vector<std::string> names = session.columns().names();
    dialog->form().addRow(
        paragraph(QObject::tr("Name one column that holds groups of four numbers, or four columns side by side.")));
    std::vector<ColumnChoiceBox> coordinates;
    for (std::size_t i = 0; i < 4; ++i)
        coordinates.emplace_back(*dialog, QObject::tr("Coordinates %1").arg(i + 1), names,
                                 i < current.coordinates.size() ? current.coordinates[i] : "");
    QComboBox* order = comboBox(QObject::tr("Order"), {QObject::tr("As the values suggest"), "ymin, xmin, ymax, xmax",
                                                       "xmin, ymin, xmax, ymax", "x, y, width, height"});
    QComboBox* units = comboBox(QObject::tr("Units"), {QObject::tr("As the values suggest"),
                                                       QObject::tr("Fractions of the picture"), QObject::tr("Pixels")});
    order->setCurrentIndex(current.format.order ? static_cast<int>(*current.format.order) + 1 : 0);
    units->setCurrentIndex(current.format.units ? static_cast<int>(*current.format.units) + 1 : 0);
    dialog->form().addRow(QObject::tr("Order"), order);
    dialog->form().addRow(QObject::tr("Units"), units);
    const ColumnChoiceBox labels(*dialog, QObject::tr("Classes"), names, current.labels);
    dialog->ask([=, &session] {
        BoxChoice boxes;
        if (order->currentIndex() > 0)
            boxes.format.order = static_cast<BoxFormat::Order>(order->currentIndex() - 1);
        if (units->currentIndex() > 0)
            boxes.format.units = static_cast<BoxFormat::Units>(units->currentIndex() - 1);
        for (const ColumnChoiceBox& box : coordinates) {
            if (const std::optional<std::string> name = box.choice())
                boxes.coordinates.push_back(*name);
        }
        if (boxes.coordinates.size() == 2 || boxes.coordinates.size() == 3)
            throw Error("Name one column of coordinates, or four.");
        const std::string classes = labels.choice().value_or("");
        session.edit([&](View& view) {
            view.boxes = boxes.coordinates.empty() ? BoxChoice() : boxes;
            view.boxClasses = boxes.coordinates.empty() ? "" : classes;
        });
    });
}

} // namespace tensorscope
