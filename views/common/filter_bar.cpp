#include "views/common/filter_bar.h"

#include "model/analysis/checks/filter_text.h"
#include "model/query/filter/filter.h"
#include "views/common/theme.h"

#include "model/query/name_search.h"
#include <QAbstractItemView>
#include <QAction>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QSettings>

namespace tensorscope {
namespace {

constexpr auto historyKey = "filters/history";

} // namespace

FilterBar::FilterBar(const QString& example) : m_edit(lineEdit(tr("Filter"), example))
{
    m_edit->setMaxLength(1 << 22);
    m_edit->setClearButtonEnabled(true);
    m_edit->installEventFilter(this);
    QAction* history = m_edit->addAction(themedIcon("filter", Tone::Muted), QLineEdit::LeadingPosition);
    history->setToolTip(tr("Earlier filters (Down)"));
    m_state = m_edit->addAction(QIcon(), QLineEdit::TrailingPosition);
    m_mistake->setAccessibleName(tr("Filter mistake"));
    m_mistake->setContentsMargins(32, 0, 6, 4);
    m_mistake->hide();
    m_count->setAccessibleName(tr("Filter hits"));
    m_remembered->setAccessibleName(tr("Remembered filter"));
    m_remembered->setLayout(row({new Label(tr("Filtered as you left it"), Tone::Warning),
                                 toolButton(tr("Clear Filter"), {}, this, [this] { clear(); })},
                                0));
    m_remembered->hide();
    stack(this, {row({Stretched{m_edit}, m_count, m_remembered}), m_mistake});
    setFocusProxy(m_edit);

    m_completer.setWidget(m_edit);
    m_completer.setModel(&m_words);
    m_completer.setFilterMode(Qt::MatchContains);
    m_completer.setCaseSensitivity(Qt::CaseInsensitive);
    connect(&m_completer, qOverload<const QString&>(&QCompleter::activated), this, &FilterBar::complete);
    connect(history, &QAction::triggered, this, &FilterBar::showHistory);
    connect(m_edit, &QLineEdit::returnPressed, this, &FilterBar::apply);
    connect(m_edit, &QLineEdit::textChanged, this, &FilterBar::validate);
    connect(m_edit, &QLineEdit::textChanged, m_remembered, &QWidget::hide);
    connect(m_edit, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (text.isEmpty() || isSearch())
            apply();
        offerCompletions();
    });
}

void FilterBar::setNames(const std::vector<std::string>& names, bool areComplete)
{
    m_areNamesComplete = areComplete;
    if (names.size() != m_names.size()) {
        m_names = names;
        m_words.setStringList({});
    }
}

void FilterBar::setText(const std::string& filter)
{
    if (typedFilter() != filter)
        m_edit->setText(qs(filter));
}

void FilterBar::showRefused(const std::string& filter, const QString& reason)
{
    setText(filter);
    m_state->setIcon(themedIcon("error", Tone::Bad));
    m_mistake->setText(reason);
    m_mistake->show();
}

void FilterBar::markAsRemembered()
{
    m_remembered->setHidden(m_edit->text().isEmpty());
}

void FilterBar::clear()
{
    m_edit->clear();
    apply();
}

std::string FilterBar::typedFilter() const
{
    QString text = m_edit->text().trimmed();
    if (!isSearch())
        return text.toStdString();
    return NameSearch(text.toStdString()).filterOn(m_searchedColumn);
}

bool FilterBar::isSearch() const
{
    static const QRegularExpression plainWords(R"(^[\w./*?\[\]! -]+$)");
    static const QRegularExpression wordOfFilters(R"((^| )(and|or|not|in|[*/-])( |$)|^(nan|inf|zeros)$)");
    const QString text = m_edit->text().trimmed();
    return !m_searchedColumn.empty() && plainWords.match(text).hasMatch() && !wordOfFilters.match(text).hasMatch();
}

std::optional<std::string> FilterBar::typedPhrase() const
{
    static const QRegularExpression quoted(R"re(^"([^"]+)"$)re");
    static const QRegularExpression words(R"(^[^()\[\]<>=~&|"`*+%]+$)");
    const QString text = m_edit->text().trimmed();
    if (!m_searchesText)
        return std::nullopt;
    if (const QRegularExpressionMatch match = quoted.match(text); match.hasMatch())
        return match.captured(1).toStdString();
    if (!words.match(text).hasMatch() || text == "true" || text == "false")
        return std::nullopt;
    try {
        const Filter filter(text.toStdString());
        if (std::ranges::find_first_of(filter.columns(), m_names) != filter.columns().end())
            return std::nullopt;
    } catch (const FilterError&) {
        const QString first = text.section(' ', 0, 0);
        if (std::ranges::count(m_names, first.toStdString()) > 0 &&
            QStringList{"and", "or", "not", "in"}.contains(text.section(' ', 1, 1)))
            return std::nullopt; // An unfinished filter.
    }
    return text.toStdString();
}

bool FilterBar::validate()
{
    const std::string text = m_edit->text().toStdString();
    QString mistake;
    try {
        if (!m_edit->text().trimmed().isEmpty() && !isSearch() && !typedPhrase()) {
            const Filter filter(text);
            if (m_areNamesComplete)
                filter.requireColumnsAmong(m_names);
        }
    } catch (const FilterError& error) {
        m_mistakePosition = static_cast<int>(qs(text.substr(0, error.position())).size());
        mistake = tr("At character %1: %2").arg(m_mistakePosition + 1).arg(shown(error.what()));
    }
    m_state->setVisible(!text.empty());
    m_state->setIcon(mistake.isEmpty() ? themedIcon("valid", Tone::Muted) : themedIcon("error", Tone::Bad));
    m_mistake->setText(mistake);
    m_mistake->setHidden(mistake.isEmpty());
    return mistake.isEmpty();
}

void FilterBar::apply()
{
    if (const std::optional<std::string> phrase = typedPhrase())
        m_edit->setText(qs(fmt::format("search({})", filterString(*phrase))));
    if (!validate())
        return m_edit->setCursorPosition(m_mistakePosition);
    const QString text = m_edit->text().trimmed();
    if (!isSearch() && !text.isEmpty() && text.size() < 1000) {
        QStringList history = QSettings().value(historyKey).toStringList();
        history.removeAll(text);
        history.prepend(text);
        QSettings().setValue(historyKey, history.mid(0, 20));
    }
    Q_EMIT applied(typedFilter());
}

int FilterBar::startOfWord() const
{
    int start = m_edit->cursorPosition();
    while (start > 0 && isNameCharacter(m_edit->text()[start - 1].toLatin1()))
        --start;
    return start;
}

void FilterBar::offerCompletions()
{
    if (m_words.rowCount() == 0) {
        QStringList words;
        for (const std::string& name : m_names)
            words << qs(filterName(name));
        for (const std::string& name : filterFunctionNames())
            words << qs(name) + '(';
        m_words.setStringList(words);
    }
    const QString before = m_edit->text().left(m_edit->cursorPosition());
    const QString word = before.mid(startOfWord());
    const bool isFinished = m_words.stringList().contains(word) || QStringList{"and", "or", "not", "in"}.contains(word);
    if (word.size() < 2 || !word.front().isLetter() || before.count('"') % 2 == 1 || isFinished || isSearch())
        return m_completer.popup()->hide();
    m_completer.setCompletionPrefix(word);
    m_completer.complete();
}

void FilterBar::complete(const QString& word)
{
    const int start = startOfWord();
    m_edit->setSelection(start, m_edit->cursorPosition() - start);
    m_edit->insert(word);
    m_completer.popup()->hide();
}

void FilterBar::showHistory()
{
    QMenu* menu = popupMenu(this);
    for (const QString& text : QSettings().value(historyKey).toStringList()) {
        menu->addAction(menuText(fontMetrics().elidedText(text, Qt::ElideRight, m_edit->width())), this, [this, text] {
            m_edit->setText(text);
            apply();
        });
    }
    if (menu->isEmpty())
        menu->addAction(tr("Filters that you apply will be listed here"))->setEnabled(false);
    menu->popup(m_edit->mapToGlobal(m_edit->rect().bottomLeft()));
}

bool FilterBar::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress && !m_completer.popup()->isVisible()
                        ? static_cast<QKeyEvent*>(event)->key()
                        : 0;
    if (key == Qt::Key_Down) {
        showHistory();
    } else if (key == Qt::Key_Escape) {
        clear();
    }
    return key == Qt::Key_Down || key == Qt::Key_Escape;
}

} // namespace tensorscope
