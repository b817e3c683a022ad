#include "views/tensors/heatmap_view.h"

#include "views/plots/heatmap_plot.h"
#include "views/tensors/axis_bar.h"
#include <QRegularExpression>
#include <QSettings>

namespace tensorscope {
namespace {

/// "-0.1 0.3", "-0.1:0.3", or "0.1" for as far each way.
std::optional<Interval> parseColourRange(const QString& text)
{
    static const QRegularExpression gap(R"(\s*:\s*|\s+to\s+|\s+)");
    std::vector<double> numbers;
    for (const QString& word : text.split(gap, Qt::SkipEmptyParts)) {
        bool isNumber = false;
        numbers.push_back(word.toDouble(&isNumber));
        if (!isNumber || !std::isfinite(numbers.back()))
            return std::nullopt;
    }
    if (numbers.size() == 1)
        numbers.insert(numbers.begin(), -numbers.front());
    if (numbers.size() != 2 || numbers[0] >= numbers[1])
        return std::nullopt;
    return Interval{numbers[0], numbers[1]};
}

} // namespace

HeatmapView::HeatmapView(TensorCursor& cursor)
{
    auto* bar = new AxisBar(cursor);
    auto* plot = new HeatmapPlot(cursor);
    QComboBox* colours = comboBox(tr("Colours"), {tr("Automatic"), tr("Diverging"), tr("Sequential")});
    QComboBox* cells =
        comboBox(tr("What a cell shows of its values"), {tr("Extremes"), tr("Means"), tr("Mean sizes"), tr("Zeros")});
    QComboBox* range = comboBox(tr("Colour range"), {tr("Full range"), tr("Clip 0.1%"), tr("Clip 1%"), tr("Clip 5%")});
    range->setEditable(true);
    range->setInsertPolicy(QComboBox::NoInsert);
    range->setCompleter(nullptr);
    range->setToolTip(tr("The range of the colours. You can also type one, as in -0.1:0.1"));
    bar->addControl(toolButton(tr("Fit"), {}, plot, [plot] { plot->showAll(); }));
    auto* looks = new QWidget;
    looks->setLayout(row({cells, range, colours, Stretch()}, 3));
    looks->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    stack(this, {bar, Stretched{plot}, looks});

    const auto applyLook = [=] {
        constexpr std::array clippedShares = {0.0, 0.001, 0.01, 0.05};
        const int clip = range->findText(range->currentText());
        plot->setLook({static_cast<HeatmapPlot::Colours>(colours->currentIndex()),
                       static_cast<Heatmap::Shown>(cells->currentIndex()), clippedShares.at(std::max(clip, 0)),
                       parseColourRange(range->currentText())});
    };
    connect(plot, &Plot::readOut, bar, &AxisBar::setReadOut);
    connect(cells, &QComboBox::currentIndexChanged, plot, applyLook);
    connect(range, &QComboBox::currentTextChanged, plot, applyLook);
    connect(colours, &QComboBox::currentIndexChanged, plot, [applyLook](int index) {
        QSettings().setValue("plots/colours", index);
        applyLook();
    });
    colours->setCurrentIndex(std::clamp(QSettings().value("plots/colours").toInt(), 0, colours->count() - 1));
}

} // namespace tensorscope
