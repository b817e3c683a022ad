#pragma once

#include "views/common/controls.h"

#include <QCompleter>
#include <QStringListModel>

namespace tensorscope {

/// Where a filter is typed: it completes names, marks mistakes as they are made, and remembers what was applied.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(const QString& example);

    /// Until the names are complete, one that is not among them is no mistake.
    void setNames(const std::vector<std::string>& names, bool areComplete);
    /// Lets bare words and globs stand for a search in this column.
    void setSearchedColumn(const std::string& column) { m_searchedColumn = column; }
    /// Lets words that name no column stand for a search in all text.
    void setSearchesText() { m_searchesText = true; }
    /// Shows a filter without applying it.
    void setText(const std::string& filter);
    /// Shows one that the data does not allow, and why.
    void showRefused(const std::string& filter, const QString& reason);
    /// Says, until it changes, that the filter is from an earlier time, and offers to clear it.
    void markAsRemembered();
    void setCount(const QString& text) { m_count->setText(text); }

Q_SIGNALS:
    /// It parses, or is empty.
    void applied(const std::string& filter);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool isSearch() const;
    std::optional<std::string> typedPhrase() const;
    std::string typedFilter() const;
    void clear();
    bool validate();
    void apply();
    int startOfWord() const;
    void offerCompletions();
    void complete(const QString& word);
    void showHistory();

    QLineEdit* m_edit;
    QAction* m_state;
    QWidget* m_remembered = new QWidget;
    Label* m_mistake = new Label({}, Tone::Bad);
    Label* m_count = new Label({}, Tone::Muted);
    std::vector<std::string> m_names;
    bool m_areNamesComplete = false;
    std::string m_searchedColumn;
    bool m_searchesText = false;
    int m_mistakePosition = 0;
    QStringListModel m_words;
    QCompleter m_completer;
};

} // namespace tensorscope
