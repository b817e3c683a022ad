#include "views/common/pager.h"

#include "views/common/controls.h"

namespace tensorscope {

Pager::Pager(RowWindow& window, const QString& noun)
{
    auto* label = new Label({}, Tone::Muted);
    QToolButton* back =
        toolButton(tr("Previous million"), "back", this, [&window] { window.reveal(window.base() - 1); });
    QToolButton* forward = toolButton(tr("Next million"), "forward", this,
                                      [&window] { window.reveal(window.base() + RowWindow::capacity); });
    setLayout(row({back, label, forward}, 0));
    const auto refresh = [=, this, &window] {
        const std::uint64_t end = std::min(window.base() + RowWindow::capacity, window.total());
        setHidden(window.total() <= RowWindow::capacity);
        label->setText(tr("%1 %2 to %3").arg(noun, qs(grouped(window.base())), qs(grouped(end - 1))));
        back->setEnabled(window.base() > 0);
        forward->setEnabled(end < window.total());
    };
    connect(&window, &RowWindow::moved, this, refresh);
    connect(&window, &RowWindow::grown, this, refresh);
    hide();
    QMetaObject::invokeMethod(this, refresh, Qt::QueuedConnection); // Once it has a parent, or it would be a window.
}

} // namespace tensorscope
