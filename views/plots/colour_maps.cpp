#include "views/plots/colour_maps.h"

namespace tensorscope {

QCPColorGradient gradientOf(bool diverges)
{
    // Cynthia Brewer's red-to-blue, and viridis by van der Walt and Smith. Both suit colour-blind eyes.
    const std::vector<QRgb> stops =
        diverges ? std::vector<QRgb>{0x053061, 0x2166ac, 0x67a9cf, 0xf7f7f7, 0xef8a62, 0xb2182b, 0x67001f}
                 : std::vector<QRgb>{0x440154, 0x414487, 0x2a788e, 0x22a884, 0x7ad151, 0xfde725};
    QCPColorGradient gradient;
    for (std::size_t i = 0; i < stops.size(); ++i)
        gradient.setColorStopAt(static_cast<double>(i) / static_cast<double>(stops.size() - 1), stops[i]);
    gradient.setNanHandling(QCPColorGradient::nhNanColor);
    gradient.setNanColor(nonFiniteColour);
    return gradient;
}

QCPColorScale* addColourScale(QCustomPlot& plot)
{
    auto* scale = new QCPColorScale(&plot);
    plot.plotLayout()->addElement(0, 1, scale);
    plot.plotLayout()->setColumnSpacing(0);
    auto* margins = new QCPMarginGroup(&plot);
    plot.axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    scale->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    scale->setBarWidth(10);
    scale->setRangeDrag(false);
    scale->setRangeZoom(false);
    return scale;
}

} // namespace tensorscope
