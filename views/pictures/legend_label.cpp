#include "views/pictures/legend_label.h"

#include <ranges>

namespace tensorscope {

LegendLabel::LegendLabel(const QString& name)
{
    setAccessibleName(name);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setMinimumWidth(1);
    setContentsMargins(6, 2, 6, 2);
    hide();
}

void LegendLabel::setEntries(const std::vector<LegendEntry>& entries)
{
    constexpr std::size_t mostShown = 32;
    QStringList parts;
    for (const auto& [colour, name] : entries | std::views::take(mostShown))
        parts << QStringLiteral("<span style='color:%1'>■</span>&nbsp;%2")
                     .arg(colour.name(), name.toHtmlEscaped().replace(' ', "&nbsp;"));
    if (entries.size() > mostShown)
        parts << tr("and %1 more").arg(entries.size() - mostShown);
    setText(parts.join("&nbsp;&nbsp; "));
    setHidden(entries.empty());
}

void LegendLabel::setLegend(const Legend& legend)
{
    setEntries(legend | std::views::values | std::ranges::to<std::vector>());
}

} // namespace tensorscope
