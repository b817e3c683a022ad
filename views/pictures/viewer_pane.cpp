#include "model/loader/qt_text.h"
#include "views/dialogs/record_dialogs.h"
#include "views/pictures/layer_bar.h"
#include "views/pictures/legend_label.h"
#include "views/pictures/picture_box.h"
#include "views/pictures/picture_view.h"
#include "views/pictures/raster_bar.h"
#include "views/records/record_pane.h"

#include <QKeyEvent>
#include <QToolButton>

namespace tensorscope {
namespace {

/// One record's picture as large as there is room for, with its layers.
class ViewerPane final : public RecordPane {
public:
    explicit ViewerPane(RecordSession& session)
        : RecordPane(session, tr("Viewer")), m_choice(new PictureBox(session, tr("Viewed column"))),
          m_rasterBar(new RasterBar(session)), m_job(session.activity())
    {
        m_caption->setAccessibleName(tr("Picture caption"));
        m_readOut->setAccessibleName(tr("Pixel"));
        m_misfits->setAccessibleName(tr("Picture remarks"));
        m_zoom->setAccessibleName(tr("Zoom"));
        m_zoom->setToolTip(tr("Zoom with the wheel, + and -. Click to fit (0)."));
        auto* layerBar = new LayerBar(session);
        QToolButton* annotations =
            toolButton(tr("Layers…"), {}, this, [this] { askForAnnotations(this, this->session()); });
        stack(this, {recordBar({m_choice}, {m_zoom, annotations}), layerBar, m_rasterBar, Stretched{m_view}, m_legend,
                     row({m_caption, m_misfits, Stretch(), m_readOut})});

        connect(m_choice, &PictureBox::columnChanged, this, [this] {
            Q_EMIT tabChanged();
            outdate();
        });
        connect(&session, &RecordSession::depictionChanged, this, &LazyPane::outdate);
        connect(layerBar, &LayerBar::opacityTried, this, [this](int percent) {
            PictureChoices tried = place().pictures;
            tried.opacity = percent;
            m_view->setChoices(tried);
        });
        connect(m_view, &PictureView::readOut, m_readOut, &QLabel::setText);
        connect(m_view, &PictureView::zoomed, this, &ViewerPane::followZoom);
        connect(&m_job, &Job::failed, this, &ViewerPane::showNothing);
    }

    bool isUseful() const override { return m_choice->count() > 0; }

private:
    /// A larger picture is decoded in full only once it is zoomed into.
    static constexpr QSize usualBounds{2048, 2048};

    bool suits(const Record& /*record*/) const override { return true; }

    void keyPressEvent(QKeyEvent* event) override
    {
        switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal: return m_view->zoomBy(1.5);
        case Qt::Key_Minus: return m_view->zoomBy(1 / 1.5);
        case Qt::Key_0: return m_view->fit();
        default: RecordPane::keyPressEvent(event);
        }
    }

    void followZoom()
    {
        m_zoom->setText(QStringLiteral("%1%").arg(qRound(m_view->magnification() * 100)));
        const Picture& picture = m_view->scene().picture;
        if (m_view->isZoomed() && !m_isInFull && !picture.image.isNull() && picture.image.size() != picture.size)
            outdate();
    }

    void showNothing(const QString& reason) override
    {
        m_job.cancel();
        m_view->showMessage(reason);
        showRemarks({});
    }

    void showRecord(const std::shared_ptr<const Record>& record) override
    {
        const std::optional<std::string> column = m_choice->column();
        if (!column)
            return showNothing(
                tr("There is no picture to show. For raw pixels, right-click their column and look under View As."));
        if (!column->empty() && !record->find(*column))
            return showNothing(tr("This record has no %1.").arg(shown(*column, 100)));
        m_view->setChoices(place().pictures);
        m_isInFull = m_view->isZoomed();
        const auto work = [record, column = *column, depiction = session().depiction(),
                           bounds = m_isInFull ? QSize() : usualBounds](Job::Context&) {
            return std::make_shared<const Scene>(Scene::ofRecord(column, record->lookup(), depiction, bounds));
        };
        m_job.start(work, [this, column](const std::shared_ptr<const Scene>& scene) {
            m_view->setScene(scene);
            m_rasterBar->setColumn(column, !scene->bands.empty());
            showRemarks(*scene);
        });
    }

    void showRemarks(const Scene& scene)
    {
        m_legend->setLegend(scene.legend);
        m_caption->show(scene.picture.image.isNull() ? QString() : scene.caption,
                        scene.picture.fault.empty() ? Tone::Muted : Tone::Bad);
        m_misfits->setText(scene.misfits.join(' '));
        m_zoom->setHidden(scene.picture.image.isNull());
    }

    PictureBox* m_choice;
    RasterBar* m_rasterBar;
    PictureView* m_view = new PictureView(tr("Viewed picture"));
    QToolButton* m_zoom = toolButton("100%", {}, this, [this] { m_view->fit(); });
    LegendLabel* m_legend = new LegendLabel(tr("Legend"));
    Label* m_caption = new Label({}, Tone::Muted);
    Label* m_misfits = new Label({}, Tone::Warning);
    Label* m_readOut = new Label;
    bool m_isInFull = false;
    Job m_job;
};

const PaneRegistration<ViewerPane, RecordSession> viewerPane({"viewer", QT_TRANSLATE_NOOP("Pane", "Viewer"), 21,
                                                              noDocks});

} // namespace

} // namespace tensorscope
