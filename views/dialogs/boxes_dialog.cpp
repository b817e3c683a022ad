#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"

#include <QCheckBox>

namespace tensorscope {

void askForBoxColumns(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Boxes"));
    const BoxColumns current = session.boxes().columns().value_or(BoxColumns());
    const std::vector<std::string> names = session.columns().names();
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
    QComboBox* order = comboBox(QObject::tr("Order"), {QObject::tr("As the values suggest"), "ymin, xmin, ymax, xmax",
                                                       "xmin, ymin, xmax, ymax", "x, y, width, height"});
    QComboBox* units = comboBox(QObject::tr("Units"), {QObject::tr("As the values suggest"),
                                                       QObject::tr("Fractions of the picture"), QObject::tr("Pixels")});
    order->setCurrentIndex(current.format.order ? static_cast<int>(*current.format.order) + 1 : 0);
    units->setCurrentIndex(current.format.units ? static_cast<int>(*current.format.units) + 1 : 0);
    dialog->form().addRow(QObject::tr("Order"), order);
    dialog->form().addRow(QObject::tr("Units"), units);
    QComboBox* labels = addChoice(QObject::tr("Classes"), current.labels);
    dialog->ask([=, &session] {
        BoxChoice boxes;
        if (order->currentIndex() > 0)
            boxes.format.order = static_cast<BoxFormat::Order>(order->currentIndex() - 1);
        if (units->currentIndex() > 0)
            boxes.format.units = static_cast<BoxFormat::Units>(units->currentIndex() - 1);
        for (const QComboBox* choice : coordinates) {
            if (choice->currentIndex() > 0)
                boxes.coordinates.push_back(names[choice->currentIndex() - 1]);
        }
        if (boxes.coordinates.size() == 2 || boxes.coordinates.size() == 3)
            throw Error("Name one column of coordinates, or four.");
        const std::string classes = labels->currentIndex() > 0 ? names[labels->currentIndex() - 1] : "";
        session.edit([&](View& view) {
            view.boxes = boxes.coordinates.empty() ? BoxChoice() : boxes;
            view.boxClasses = boxes.coordinates.empty() ? "" : classes;
        });
    });
}

} // namespace tensorscope
