#pragma once

#include "model/analysis/content/episode.h"
#include "model/loader/job.h"
#include "views/common/controls.h"
#include "views/plots/line_plot.h"

#include <QScrollArea>

namespace tensorscope {

/// A plot for each list of numbers in an episode, all under one cursor, with the values at that step.
class SignalGrid : public QScrollArea {
    Q_OBJECT

public:
    static constexpr std::size_t mostPlots = 24;

    explicit SignalGrid(Activity& activity);

    void setEpisode(std::shared_ptr<const Episode> episode);
    void setStep(std::size_t step);
    /// Otherwise the dimensions of a list share one scale, on which a gripper flattens the joints.
    void setLanes(bool hasLanes);

Q_SIGNALS:
    void stepPicked(int step);

private:
    class StepValues;
    struct Tile {
        QWidget* whole;
        Label* title;
        StepValues* values;
        LinePlot* plot;
    };

    void addTile();
    void arrangePlots();

    Activity& m_activity;
    std::shared_ptr<const Episode> m_episode;
    std::vector<Tile> m_tiles; ///< Those past the episode's lists are hidden.
    bool m_hasLanes = true;
    std::size_t m_step = 0;
    QGridLayout* m_grid = new QGridLayout;
};

} // namespace tensorscope
