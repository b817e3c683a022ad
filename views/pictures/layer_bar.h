#pragma once

#include "model/loader/records/record_session.h"

#include <QCheckBox>
#include <QSlider>

namespace tensorscope {

/// A switch for each layer that the data has, and the opacity of masks. It hides while there are none.
class LayerBar : public QWidget {
    Q_OBJECT

public:
    explicit LayerBar(RecordSession& session);

Q_SIGNALS:
    /// While the slider is held. The view changes once it is let go.
    void opacityTried(int percent);

private:
    QCheckBox* addSwitch(const QString& title, std::string_view layer);
    void followView();

    RecordSession& m_session;
    std::map<std::string_view, QCheckBox*> m_switches;
    QSlider* m_opacity = new QSlider(Qt::Horizontal);
    QWidget* m_opacityTitle;
};

} // namespace tensorscope
