#pragma once

#include "model/items/gallery_model.h"
#include "views/common/controls.h"
#include "views/common/table_view.h"
#include "views/pane.h"
#include "views/pictures/picture_box.h"
#include "views/pictures/raster_bar.h"

#include <QSlider>

namespace tensorscope {

/// The pictures of the visible records, with their layers.
class GalleryPane : public Pane {
    Q_OBJECT

public:
    explicit GalleryPane(RecordSession& session);

    bool isUseful() const override { return m_choice->count() > 0; }
    std::string command() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<RecordNumber> selectedNumbers() const;

    void showCurrentRecord();
    void applyChoice();
    void offerNarrowing();
    void arrangeTiles();

    RecordSession& m_session;
    GalleryModel m_model;

    bool m_isFollowing = false;
    PictureBox* m_choice;
    RasterBar* m_rasterBar;
    QToolButton* m_narrow;
    QSlider* m_size = new QSlider(Qt::Horizontal);
    TableView* m_tiles = new TableView(tr("Gallery"));
};

} // namespace tensorscope
