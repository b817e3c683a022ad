#pragma once

#include "views/common/controls.h"

#include <QFrame>

namespace tensorscope {

/// A strip across the top for something that the user should know, with buttons for what to do about it.
class Banner : public QFrame {
    Q_OBJECT

public:
    using Choice = std::pair<QString, std::function<void()>>;

    Banner();
    void tell(const QString& text, Tone tone, const std::vector<Choice>& choices = {});
    QString text() const { return m_text->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text = paragraph();
    QBoxLayout* m_buttons = row({}, 0);
    Tone m_tone = Tone::Warning;
};

} // namespace tensorscope
