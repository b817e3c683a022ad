#pragma once

#include "model/analysis/layers/layer_map.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// The layers of a model down, and the saves of its run across.
class LayerMapPlot : public Plot {
    Q_OBJECT

public:
    explicit LayerMapPlot(Activity& activity);

    void setMap(std::shared_ptr<const Run> run, LayerMap map);
    const LayerMap& map() const { return m_map; }
    std::string numbers() const override;

Q_SIGNALS:
    void cellChosen(std::size_t save, tensorscope::TensorId tensor);

protected:
    void applyColours() override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fillCells();
    void labelAxes();
    std::optional<LayerMap::Place> placeAt(QPointF position) const;
    void pointAt(LayerMap::Place place);
    void choosePointed();

    std::shared_ptr<const Run> m_run;
    LayerMap m_map;
    LayerMap::Place m_pointed;
    QCPColorMap* m_cells;
    QCPColorScale* m_scale;
    QCPItemRect* m_first;
    QCPItemRect* m_pointer;
};

} // namespace tensorscope
