#include "views/common/cell_delegate.h"

#include "views/common/theme.h"

#include <QPainter>
#include <QStyleOptionViewItem>
#include <QTableView>

namespace tensorscope {

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    // The style leaves so little room that a number runs into the text of the next cell.
    QStyleOptionViewItem padded = option;
    if (qobject_cast<const QTableView*>(option.widget)) {
        option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        padded.rect.adjust(0, 0, index.data(Qt::TextAlignmentRole).value<Qt::Alignment>() & Qt::AlignRight ? -6 : 0, 0);
    }
    QStyledItemDelegate::paint(painter, padded, index);
    if (index.data(MarkedRole).toBool())
        painter->fillRect(option.rect, withAlpha(toneColour(option.palette, Tone::Warning), 45));
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    paintBars(*painter, option.rect.adjusted(6, 3, -6, -3), index.data(BarsRole).value<QList<float>>(),
              isSelected ? option.palette.color(QPalette::HighlightedText)
                         : seriesColour(option.palette, index.data(ToneRole).value<Tone>() == Tone::Muted ? 2 : 0));
}

void CellDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    QStyledItemDelegate::initStyleOption(option, index);
    const auto tone = index.data(ToneRole).value<Tone>();
    option->palette.setColor(QPalette::Text, toneColour(option->palette, tone));
    if (auto picture = index.data(PictureRole).value<QImage>(); !picture.isNull()) {
        picture.setDevicePixelRatio(option->widget->devicePixelRatio());
        QIcon icon(QPixmap::fromImage(picture));
        icon.addPixmap(QPixmap::fromImage(picture), QIcon::Selected); // Or the style would tint it.
        option->icon = icon;
        option->decorationSize = picture.deviceIndependentSize().toSize();
    } else if (const QString name = index.data(IconNameRole).toString(); !name.isEmpty()) {
        option->icon = themedIcon(name, tone == Tone::Plain ? Tone::Muted : tone);
    }
    option->features.setFlag(QStyleOptionViewItem::HasDecoration, !option->icon.isNull());
}

void paintBars(QPainter& painter, const QRect& area, const QList<float>& heights, QColor colour)
{
    const double width = std::min(14.0, area.width() / static_cast<double>(std::max<qsizetype>(heights.size(), 1)));
    for (int i = 0; i < heights.size(); ++i) {
        const int left = area.left() + qRound(i * width);
        const int right = area.left() + qRound((i + 1) * width) - (width >= 5 ? 1 : 0);
        const int height = heights[i] > 0 ? std::max(1, qRound(heights[i] * static_cast<float>(area.height()))) : 0;
        painter.fillRect(left, area.bottom() + 1 - height, right - left, height, colour);
    }
}

} // namespace tensorscope
