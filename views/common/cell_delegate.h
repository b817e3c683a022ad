#pragma once

#include <QStyledItemDelegate>

namespace tensorscope {

/// Draws what our models' own roles ask for: tones, icons, thumbnails and small histograms.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

/// A bar that is not empty is always at least a pixel high.
void paintBars(QPainter& painter, const QRect& area, const QList<float>& heights, QColor colour);

} // namespace tensorscope
