#pragma once

#include "model/items/token_page.h"

#include <QTextEdit>

namespace tensorscope {

/// Tokens as running text, told apart by their backgrounds. A long list comes in parts.
class TokenView : public QTextEdit {
    Q_OBJECT

public:
    static constexpr std::size_t runsInPart = 2000;

    TokenView();

    /// Null for none.
    void showPart(std::shared_ptr<const TokenPage> page, std::size_t part);

Q_SIGNALS:
    /// What is under the pointer; empty when it leaves.
    void readOut(const QString& text);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QTextCharFormat formatOf(std::size_t run) const;
    void write();

    std::shared_ptr<const TokenPage> m_page;
    std::size_t m_firstRun = 0;
    std::vector<int> m_ends; ///< Of each run of the part, in the document.
};

} // namespace tensorscope
