#pragma once

#include "model/analysis/tensors/heatmap.h"
#include "model/loader/tensors/tensor_cursor.h"
#include "views/plots/plot.h"

#include <QTimer>

namespace tensorscope {

/// A cursor's plane as a heatmap, or as a line if it is a vector. It reads only what is in view, at the screen's
/// resolution, and reads again after each zoom or drag.
class HeatmapPlot : public Plot {
    Q_OBJECT

public:
    enum class Colours : std::uint8_t { Automatic, Diverging, Sequential };

    struct Look {
        Colours colours = Colours::Automatic;
        Heatmap::Shown shown = Heatmap::Shown::Extremes;
        double clippedShare = 0;       ///< Of the cells in view, at either end of the colours.
        std::optional<Interval> range; ///< Of the colours, in place of that.
    };

    explicit HeatmapPlot(TensorCursor& cursor);

    void setLook(const Look& look);
    void showAll();
    const Heatmap& heatmap() const { return m_heatmap; }
    std::string numbers() const override;

protected:
    void applyColours() override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool isVector() const { return m_shape[1] == 1; }
    QCPAxis* axisOf(std::size_t side) const { return side == 0 && !isVector() ? yAxis : xAxis; }
    void takePlane();
    void arrange();
    void showFocus();
    void showLine(std::size_t side, double line);
    void keepInside(std::size_t side);
    Box boxInView() const;
    void load();
    void display(Heatmap heatmap);
    void displayMap(Interval range);
    void displayLine(Interval range);
    double centreOf(std::size_t side, std::int64_t cell) const;
    void readCell(std::int64_t row, std::int64_t column);

    TensorCursor& m_cursor;
    Shape m_shape = {0, 0};
    Look m_look;
    Heatmap m_heatmap;
    QCPColorMap* m_map;
    QCPColorScale* m_scale;
    QCPGraph* m_lows;
    QCPGraph* m_highs;
    QCPGraph* m_nonFinite;
    std::array<QCPGraph*, 2> m_marks; ///< Of rows, and of columns.
    QCPItemRect* m_focus;
    QTimer m_loadTimer;
    Job m_job;
    Job m_cellJob;
};

} // namespace tensorscope
