#include "views/dialogs/column_choice_box.h"
#include "views/dialogs/record_dialogs.h"

namespace tensorscope {

void askForAnnotations(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Layers"));
    const AnnotationColumns current = session.depiction().columns;
    const std::vector<std::string>& pictures = session.columns().withPictures();
    dialog->form().addRow(
        paragraph(QObject::tr("A mask that is stored as plain numbers or bytes needs a shape first, from View As.")));
    const ColumnChoiceBox classes(*dialog, QObject::tr("Class mask"), pictures, current.classMask);
    const ColumnChoiceBox instances(*dialog, QObject::tr("Instance masks"), pictures, current.instanceMasks);

    dialog->form().addRow(
        paragraph(QObject::tr("For keypoints, name one column of pairs or triples, or two or three side by side. A "
                              "shape such as -1, 3 under View As says which of the two it has.")));
    std::vector<ColumnChoiceBox> keypoints;
    for (const QString& title :
         {QObject::tr("Keypoints, or their x"), QObject::tr("Their y"), QObject::tr("Their visibility")}) {
        const std::string chosen =
            keypoints.size() < current.keypoints.size() ? current.keypoints[keypoints.size()] : "";
        keypoints.emplace_back(*dialog, title, session.columns().names(), chosen);
    }

    dialog->ask([=, &session] {
        std::vector<std::string> points;
        for (const ColumnChoiceBox& each : keypoints)
            points.push_back(each.choice().value_or(std::string(noColumn)));
        while (points.size() > 1 && points.back() == noColumn)
            points.pop_back();
        if (points.size() > 1 && std::ranges::contains(points, noColumn))
            throw Error("Name the columns of keypoints from the top, without a gap.");
        session.edit([&](View& view) {
            view.place.pictures.classMask = classes.choice().value_or(std::string(noColumn));
            view.place.pictures.instanceMasks = instances.choice().value_or(std::string(noColumn));
            view.place.pictures.keypoints = points;
        });
    });
}

} // namespace tensorscope
