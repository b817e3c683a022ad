#pragma once

#include "model/items/gallery_model.h"
#include "views/common/controls.h"
#include "views/common/table_view.h"
#include "views/pane.h"

#include <QSlider>

namespace tensorscope {

/// The pictures of the visible records, with their boxes.
class GalleryPane : public Pane {
    Q_OBJECT

public:
    explicit GalleryPane(RecordSession& session);

    bool isUseful() const override { return !m_columns.empty(); }
    std::string command() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<RecordNumber> selectedNumbers() const;
    void offerColumns();
    void showSelectedColumn();
    void showCurrentRecord();
    void applyChoice();
    void offerNarrowing();
    void arrangeTiles();

    RecordSession& m_session;
    GalleryModel m_model;
    std::vector<std::string> m_columns;
    bool m_isFollowing = false;
    QComboBox* m_choice = comboBox(tr("Picture column"));
    QToolButton* m_narrow;
    QSlider* m_size = new QSlider(Qt::Horizontal);
    TableView* m_tiles = new TableView(tr("Gallery"));
};

} // namespace tensorscope
