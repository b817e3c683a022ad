#pragma once

#include "model/items/list_model.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// One column of the first rows of a list as bars, each named by the columns before `namingColumns`.
class BarPlot : public Plot {
    Q_OBJECT

public:
    BarPlot(const QString& name, Activity& activity);

    void setBars(const ListContent& list, int namingColumns, int column);
    std::string numbers() const override;
    QPoint centreOf(int bar) const;

Q_SIGNALS:
    void picked(std::size_t item);

protected:
    void applyColours() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Bar {
        std::size_t item;
        QString name;
        ListCell cell;
    };

    void rebuild();

    std::vector<Bar> m_bars;
    std::size_t m_rows = 0;
    QString m_title;
};

} // namespace tensorscope
