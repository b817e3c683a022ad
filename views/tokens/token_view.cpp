#include "views/tokens/token_view.h"

#include "views/common/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QMouseEvent>
#include <QScrollBar>

namespace tensorscope {

TokenView::TokenView()
{
    setAccessibleName(tr("Token text"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    viewport()->setMouseTracking(true);
    document()->setDocumentMargin(14);
    QFont larger = font();
    larger.setPointSizeF(larger.pointSizeF() * 1.25);
    setFont(larger);
}

void TokenView::showPart(std::shared_ptr<const TokenPage> page, std::size_t part)
{
    m_page = std::move(page);
    m_firstRun = part * runsInPart;
    write();
}

QTextCharFormat TokenView::formatOf(std::size_t run) const
{
    const TokenPage::Look& look = m_page->looks[run];
    const bool isText = m_page->reading.runs[run].kind == TokenRun::Kind::Text;
    const bool isMuted = look.isDim || !isText;
    const QColor tint = isMuted ? toneColour(palette(), Tone::Muted) : seriesColour(palette(), look.colour);
    QTextCharFormat format;
    format.setBackground(withAlpha(tint, (run % 2 == 0 ? 96 : 36) / (isMuted ? 2 : 1)));
    format.setForeground(toneColour(palette(), isMuted ? Tone::Muted : Tone::Plain));
    format.setFontItalic(!isText);
    if (look.isFound) {
        format.setBackground(QColor(run % 2 == 0 ? 0xffd633 : 0xffe98a));
        format.setForeground(Qt::black);
        format.setFontUnderline(true);
    }
    return format;
}

void TokenView::write()
{
    clear();
    m_ends.clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    QTextBlockFormat spacious;
    spacious.setLineHeight(6, QTextBlockFormat::LineDistanceHeight);
    cursor.setBlockFormat(spacious);
    std::optional<int> firstFound;
    for (std::size_t run = m_firstRun; m_page && run < std::min(m_page->looks.size(), m_firstRun + runsInPart); ++run) {
        if (m_page->looks[run].isFound && !firstFound)
            firstFound = cursor.position();
        cursor.insertText(m_page->textOf(run), formatOf(run));
        m_ends.push_back(cursor.position());
    }
    cursor.endEditBlock();
    cursor.setPosition(firstFound.value_or(0));
    setTextCursor(cursor);
}

void TokenView::mouseMoveEvent(QMouseEvent* event)
{
    QTextEdit::mouseMoveEvent(event);
    const QPointF inDocument = event->position() + QPointF(0, verticalScrollBar()->value());
    const int position = document()->documentLayout()->hitTest(inDocument, Qt::ExactHit);
    const auto run = std::ranges::upper_bound(m_ends, position);
    Q_EMIT readOut(position < 0 || run == m_ends.end() ? QString()
                                                       : m_page->describe(m_firstRun + (run - m_ends.begin())));
}

void TokenView::leaveEvent(QEvent* /*event*/)
{
    Q_EMIT readOut({});
}

void TokenView::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        write();
}

} // namespace tensorscope
