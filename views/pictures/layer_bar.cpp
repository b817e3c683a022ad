#include "views/pictures/layer_bar.h"

#include "model/items/scene_painting.h"
#include "views/common/controls.h"

namespace tensorscope {

LayerBar::LayerBar(RecordSession& session) : m_session(session), m_opacityTitle(new Label(tr("Opacity"), Tone::Muted))
{
    m_opacity->setAccessibleName(tr("Opacity"));
    m_opacity->setRange(0, 100);
    m_opacity->setSingleStep(5);
    m_opacity->setTracking(false);
    m_opacity->setFixedWidth(100);
    m_opacity->setFocusPolicy(Qt::TabFocus);
    QBoxLayout* controls =
        row({addSwitch(tr("Classes"), layers::classes), addSwitch(tr("Instances"), layers::instances),
             addSwitch(tr("Keypoints"), layers::keypoints), addSwitch(tr("Boxes"), layers::boxes), m_opacityTitle,
             m_opacity, Stretch()},
            0);
    controls->setSpacing(10);
    controls->setContentsMargins(6, 0, 6, 3);
    setLayout(controls);
    hide();

    connect(m_opacity, &QSlider::sliderMoved, this, &LayerBar::opacityTried);
    connect(m_opacity, &QSlider::valueChanged, this,
            [this](int percent) { m_session.edit([percent](View& view) { view.place.pictures.opacity = percent; }); });
    connect(&session, &RecordSession::depictionChanged, this, &LayerBar::followView);
}

QCheckBox* LayerBar::addSwitch(const QString& title, std::string_view layer)
{
    QCheckBox* box = m_switches[layer] = new QCheckBox(title);
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::clicked, this, [this, layer](bool isShown) {
        m_session.edit([&](View& view) {
            std::vector<std::string>& hidden = view.place.pictures.hiddenLayers;
            std::erase(hidden, layer);
            if (!isShown)
                hidden.emplace_back(layer);
        });
    });
    return box;
}

void LayerBar::followView()
{
    const auto [hints, columns, choices] = m_session.depiction();
    m_switches[layers::classes]->setHidden(columns.classMask.empty());
    m_switches[layers::instances]->setHidden(columns.instanceMasks.empty());
    m_switches[layers::keypoints]->setHidden(columns.keypoints.empty());
    m_switches[layers::boxes]->setVisible(columns.boxes.has_value());
    for (const auto& [layer, box] : m_switches)
        box->setChecked(!std::ranges::contains(choices.hiddenLayers, layer));

    const bool hasMasks = !columns.classMask.empty() || !columns.instanceMasks.empty();
    const QSignalBlocker following(m_opacity);
    m_opacity->setValue(static_cast<int>(std::min<std::uint64_t>(choices.opacity.value_or(usualOpacity), 100)));
    m_opacity->setVisible(hasMasks);
    m_opacityTitle->setVisible(hasMasks);
    setHidden(columns == AnnotationColumns());
}

} // namespace tensorscope
