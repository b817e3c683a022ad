#include "views/tensors/figure_choice.h"

#include "views/common/controls.h"

namespace tensorscope {

LayerFigure figureOfView(const TensorSession& session)
{
    const LayerFigure figure = layerFigureNamed(session.view().place.figure).value_or(LayerFigure::Deviation);
    return figure == LayerFigure::Change && !session.run() ? LayerFigure::Deviation : figure;
}

QComboBox* figureChoice(TensorSession& session)
{
    QStringList titles = {QObject::tr("Std"), QObject::tr("Norm"), QObject::tr("Largest magnitude"),
                          QObject::tr("Share of zeros")};
    if (session.run())
        titles << QObject::tr("Change since the last save");
    QComboBox* choice = comboBox(QObject::tr("Figure"), titles);
    const auto showChosen = [choice, &session] { choice->setCurrentIndex(static_cast<int>(figureOfView(session))); };
    showChosen();
    session.state().watch(&Place::figure, choice, showChosen);
    QObject::connect(choice, &QComboBox::activated, &session, [&session](int index) {
        session.edit([index](View& view) { view.place.figure = layerFigureNames.at(index); });
    });
    return choice;
}

} // namespace tensorscope
