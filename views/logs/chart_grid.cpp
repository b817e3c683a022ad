#include "views/logs/chart_grid.h"

#include "views/common/theme.h"
#include <QScrollBar>
#include <tbb/parallel_for.h>

namespace tensorscope {

ChartGrid::ChartGrid(Activity& activity) : m_activity(activity), m_job(activity)
{
    setAccessibleName(tr("Charts"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void ChartGrid::setContent(std::shared_ptr<const Log> log, std::vector<std::string> tags, ChartOptions options,
                           const QString& reasonForNone)
{
    if (options.across != m_options.across)
        m_window.reset();
    m_log = std::move(log);
    m_tags = std::move(tags);
    m_options = std::move(options);
    m_reasonForNone = reasonForNone;
    arrange();
}

void ChartGrid::select(const std::string& tag)
{
    const auto found = std::ranges::find(m_tags, tag);
    if (tag == m_selected || found == m_tags.end())
        return;
    m_selected = tag;
    const int row = static_cast<int>(found - m_tags.begin()) / m_columns;
    verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), row - m_rows + 1, row));
    load();
}

void ChartGrid::highlight(std::optional<std::size_t> run)
{
    for (ChartPlot* plot : m_plots)
        plot->highlight(run);
}

void ChartGrid::arrange()
{
    const QSize least(44 * fontMetrics().averageCharWidth(), 14 * fontMetrics().height());
    const int count = std::max(1, static_cast<int>(m_tags.size()));
    const int mostColumns = std::max(1, viewport()->width() / least.width());
    const int mostRows = std::max(1, viewport()->height() / least.height());
    // A few tags share all the room, in a shape that is near its own.
    m_columns =
        std::min(mostColumns, std::max(static_cast<int>(std::ceil(std::sqrt(count))), (count - 1) / mostRows + 1));
    const int allRows = (count - 1) / m_columns + 1;
    m_rows = std::min(mostRows, allRows);
    verticalScrollBar()->setPageStep(m_rows);
    verticalScrollBar()->setRange(0, allRows - m_rows);
    load();
}

void ChartGrid::load()
{
    const auto first =
        std::min<std::size_t>(static_cast<std::size_t>(verticalScrollBar()->value()) * m_columns, m_tags.size());
    const std::span inView =
        std::span(m_tags).subspan(first, std::min(m_tags.size() - first, static_cast<std::size_t>(m_rows) * m_columns));
    m_options.window = m_window;
    m_options.pixels = std::max(viewport()->width() / m_columns, 100);
    const auto work = [log = m_log, tags = std::vector(inView.begin(), inView.end()),
                       options = m_options](Job::Context& job) {
        std::vector<Chart> charts(tags.size());
        tbb::parallel_for(std::size_t{0}, tags.size(),
                          [&](std::size_t i) { charts[i] = chartOf(*log, tags[i], options, job.progress); });
        return charts;
    };
    m_job.start(work, [this](std::vector<Chart> charts) { display(std::move(charts)); });
}

void ChartGrid::display(std::vector<Chart> charts)
{
    while (m_plots.size() < charts.size())
        m_plots.push_back(addPlot());
    const QSize cell(viewport()->width() / m_columns, viewport()->height() / m_rows);
    for (int i = 0; i < std::ssize(m_plots); ++i) {
        ChartPlot* plot = m_plots[i];
        if (i < std::ssize(charts)) {
            const bool isSelected = charts[i].tag == m_selected;
            plot->setChart(m_log, std::move(charts[i]), m_options, isSelected);
            plot->setGeometry({QPoint(i % m_columns * cell.width(), i / m_columns * cell.height()), cell});
        }
        plot->setVisible(i < std::ssize(charts));
    }
    viewport()->update();
}

ChartPlot* ChartGrid::addPlot()
{
    auto* plot = new ChartPlot(m_activity);
    plot->setParent(viewport());
    connect(plot, &ChartPlot::zoomed, this, [this](std::optional<Interval> window) {
        m_window = window;
        load();
    });
    connect(plot, &ChartPlot::pointed, this,
            [this, plot](std::optional<double> position, std::optional<std::size_t> run) {
                for (ChartPlot* each : m_plots)
                    each->setCursorAt(position);
                Q_EMIT pointed(position ? plot->tag() : "", position.value_or(0), plot->reach(), run);
            });
    return plot;
}

void ChartGrid::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void ChartGrid::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.setPen(toneColour(palette(), Tone::Muted));
    if (m_tags.empty())
        painter.drawText(viewport()->rect(), Qt::AlignCenter, m_reasonForNone);
}

void ChartGrid::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    load();
}

} // namespace tensorscope
