#include "views/tensors/heatmap_view.h"

#include "views/plots/heatmap_plot.h"
#include "views/tensors/axis_bar.h"

#include <QSettings>

namespace tensorscope {

HeatmapView::HeatmapView(TensorCursor& cursor)
{
    auto* bar = new AxisBar(cursor);
    auto* plot = new HeatmapPlot(cursor);
    QComboBox* colours = comboBox(tr("Colours"), {tr("Automatic"), tr("Diverging"), tr("Sequential")});
    bar->addControl(colours);
    bar->addControl(toolButton(tr("Fit"), {}, plot, [plot] { plot->showAll(); }));
    stack(this, {bar, Stretched{plot}});

    connect(plot, &Plot::readOut, bar, &AxisBar::setReadOut);
    connect(colours, &QComboBox::currentIndexChanged, plot, [plot](int index) {
        QSettings().setValue("plots/colours", index);
        plot->setColours(static_cast<HeatmapPlot::Colours>(index));
    });
    colours->setCurrentIndex(std::clamp(QSettings().value("plots/colours").toInt(), 0, colours->count() - 1));
}

} // namespace tensorscope
