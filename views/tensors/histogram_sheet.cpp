#include "views/tensors/histogram_sheet.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/file_dialogs.h"
#include "views/plots/histogram_plot.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QProgressDialog>

namespace tensorscope {
namespace {

using Statistics = std::shared_ptr<const FiguresResult::Statistics>;

const NumberFigures* finiteFigures(const Statistics& statistics, TensorId id)
{
    const TensorStatistics* own = (*statistics)[id].get();
    return own && own->summary.numbers && own->summary.numbers->finite > 0 ? &*own->summary.numbers : nullptr;
}

std::string histogramTable(const TensorSet& tensors, const Statistics& statistics, const Progress& progress)
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({"tensor", "from", "to", "count"});
    for (TensorId id = 0; id < statistics->size(); ++id) {
        progress.throwIfCancelled();
        const NumberFigures* figures = finiteFigures(statistics, id);
        for (std::size_t bin = 0; figures && bin < figures->histogram.counts.size(); ++bin)
            text.appendRow({tensors.tensor(id).label()},
                           {figures->histogram.edge(bin), figures->histogram.edge(bin + 1),
                            static_cast<Number>(figures->histogram.counts[bin])});
    }
    return text.take().toString();
}

/// Plots are widgets and must be drawn on the GUI thread, so it draws one page each time the event loop is idle.
class HistogramBook : public QProgressDialog {
public:
    HistogramBook(QWidget* owner, const TensorSession& session, Path target)
        : QProgressDialog(tr("Drawing histograms…"), tr("Cancel"), 0,
                          static_cast<int>(session.figures().statistics()->size()), owner),
          m_activity(session.activity()), m_tensors(session.tensors()), m_statistics(session.figures().statistics()),
          m_target(std::move(target)), m_plot(m_activity)
    {
        m_plot.setPalette(QPalette(Qt::white, Qt::white));
        m_plot.resize(720, 300);
        m_bytes.open(QBuffer::WriteOnly);
        m_plot.fitPage(m_pdf);
        m_painter.begin(&m_pdf);
        m_painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching);
        setMinimumDuration(500);
        connect(this, &QProgressDialog::canceled, this, &QObject::deleteLater);
        startTimer(0);
    }

protected:
    void timerEvent(QTimerEvent* event) override
    {
        if (m_next == m_statistics->size()) {
            killTimer(event->timerId());
            m_painter.end();
            saveInBackground(m_activity, m_target,
                             [bytes = m_bytes.data().toStdString()](const Progress&) { return bytes; });
            return deleteLater();
        }
        if (const NumberFigures* figures = finiteFigures(m_statistics, m_next)) {
            if (m_hasPage)
                m_pdf.newPage();
            m_hasPage = true;
            const std::uint64_t nonFinite = figures->nan + figures->infinite;
            m_plot.setSeries({{{}, figures->picture()}});
            m_plot.xAxis->setLabel(shown(m_tensors->tensor(m_next).label(), 100) +
                                   (nonFinite > 0 ? tr(" (%1 not finite)").arg(qs(grouped(nonFinite))) : QString()));
            m_plot.paintOn(m_painter);
        }
        setValue(static_cast<int>(m_next++));
    }

private:
    Activity& m_activity;
    TensorSetPtr m_tensors;
    Statistics m_statistics;
    Path m_target;
    HistogramPlot m_plot;
    QBuffer m_bytes;
    QPdfWriter m_pdf{&m_bytes};
    QCPPainter m_painter;
    TensorId m_next = 0;
    bool m_hasPage = false;
};

} // namespace

void saveAllHistograms(QWidget* owner, const TensorSession& session, const Path& target)
{
    if (target.extension() != ".csv") {
        new HistogramBook(owner, session, target);
        return;
    }
    saveInBackground(session.activity(), target,
                     [tensors = session.tensors(), statistics = session.figures().statistics()](
                         const Progress& progress) { return histogramTable(*tensors, statistics, progress); });
}

} // namespace tensorscope
