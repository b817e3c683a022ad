#include "views/common/banner.h"

#include "views/common/theme.h"

#include <QPainter>

namespace tensorscope {

Banner::Banner()
{
    setAccessibleName(tr("Notice"));
    setLayout(row({Stretched{m_text}, m_buttons}, 7));
    hide();
}

void Banner::tell(const QString& text, Tone tone, const std::vector<Choice>& choices)
{
    m_tone = tone;
    m_text->setText(text);
    for (QToolButton* old : findChildren<QToolButton*>()) {
        old->hide();
        old->deleteLater();
    }
    std::vector<Choice> all = choices;
    all.emplace_back(tr("Dismiss"), [] {});
    for (const auto& [title, action] : all) {
        m_buttons->addWidget(toolButton(title, {}, this, [this, act = action] {
            hide();
            act();
        }));
    }
    show();
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), withAlpha(toneColour(palette(), m_tone), 36));
    painter.fillRect(0, 0, 3, height(), toneColour(palette(), m_tone));
}

} // namespace tensorscope
