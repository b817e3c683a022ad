#pragma once

#include "model/items/gallery_model.h"
#include "views/common/controls.h"
#include "views/common/table_view.h"

#include <QSlider>

namespace tensorscope {

/// The pictures of the visible records, with their boxes.
class GalleryPane : public QWidget {
    Q_OBJECT

public:
    explicit GalleryPane(RecordSession& session);

    /// Lists a column among those that hold pictures.
    void offerColumn(const std::string& name);
    void showRecord(RecordNumber number);

Q_SIGNALS:
    void recordChosen(tensorscope::RecordNumber number, const std::string& column);
    void boxesRequested();
    void narrowingRequested(const std::string& filter);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void applyChoice();
    void offerNarrowing();
    void arrangeTiles();

    const RecordSession& m_session;
    GalleryModel m_model;
    std::vector<std::string> m_columns;
    QComboBox* m_choice = comboBox(tr("Picture column"));
    QToolButton* m_narrow;
    QSlider* m_size = new QSlider(Qt::Horizontal);
    TableView* m_tiles = new TableView(tr("Gallery"));
};

} // namespace tensorscope
