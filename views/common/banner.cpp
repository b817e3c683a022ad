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
    constexpr qsizetype mostLines = 4;
    // One opening can have several things to tell.
    QStringList lines = isHidden() ? QStringList() : m_text->text().split('\n');
    for (const QString& line : text.split('\n')) {
        lines.removeAll(line);
        lines << line;
    }
    if (isHidden() || tone == Tone::Bad)
        m_tone = tone;
    m_text->setText(lines.last(std::min(lines.size(), std::max(mostLines, text.count('\n') + 1))).join('\n'));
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
