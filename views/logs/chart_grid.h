#pragma once

#include "views/logs/chart_plot.h"
#include <QAbstractScrollArea>

namespace tensorscope {

/// A chart for each of any number of tags. Only those in view exist, and they are worked out in the background.
class ChartGrid : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit ChartGrid(Activity& activity);

    /// The window and the pixels of `options` are the grid's own.
    void setContent(std::shared_ptr<const Log> log, std::vector<std::string> tags, ChartOptions options,
                    const QString& reasonForNone);
    /// Scrolls to it.
    void select(const std::string& tag);
    void highlight(std::optional<std::size_t> run);

Q_SIGNALS:
    /// The tag is empty when the pointer leaves.
    void pointed(const std::string& tag, double position, double reach, std::optional<std::size_t> run);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void arrange();
    void load();
    void display(std::vector<Chart> charts);
    ChartPlot* addPlot();

    Activity& m_activity;
    std::shared_ptr<const Log> m_log;
    std::vector<std::string> m_tags;
    std::string m_selected;
    ChartOptions m_options;
    std::optional<Interval> m_window;
    QString m_reasonForNone;
    int m_columns = 1;
    int m_rows = 1; ///< In view.
    std::vector<ChartPlot*> m_plots;
    Job m_job;
};

} // namespace tensorscope
