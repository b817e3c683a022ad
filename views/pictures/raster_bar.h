#pragma once

#include "model/loader/records/record_session.h"
#include "views/common/controls.h"

namespace tensorscope {

/// How numbers become a picture: which bands are its colours, their stretch, and the value for no data.
class RasterBar : public QWidget {
    Q_OBJECT

public:
    explicit RasterBar(RecordSession& session);

    /// The picture that is shown, as PictureBox gives it. The bar hides unless that has bands or `hasNumbers`.
    void setColumn(const std::optional<std::string>& column, bool hasNumbers = false);

private:
    std::vector<std::string> bandsOnOffer() const;
    void followView();
    void takeBands();
    void takeStretch();
    void takeNoData();
    /// A mistake that `change` throws is told, and changes nothing.
    void edit(const std::function<void(PictureChoices&)>& change);

    RecordSession& m_session;
    std::optional<std::string> m_column;
    bool m_hasNumbers = false;
    std::array<QComboBox*, 3> m_colours = {comboBox(tr("Red")), comboBox(tr("Green")), comboBox(tr("Blue"))};
    QWidget* m_colourControls = new QWidget;
    QComboBox* m_stretch = comboBox(tr("Stretch"));
    QLineEdit* m_range = lineEdit(tr("Range"), tr("LOW:HIGH"));
    QLineEdit* m_noData = lineEdit(tr("No data"), tr("No data: guessed"));
};

} // namespace tensorscope
