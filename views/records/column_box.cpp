#include "views/records/column_box.h"

#include "model/analysis/checks/filter_text.h"
#include "model/loader/qt_text.h"
#include <QLineEdit>

namespace tensorscope {

ColumnBox::ColumnBox(const RecordSession& session, const QString& name, QString none, Suits suits)
    : m_session(session), m_none(std::move(none)), m_suits(std::move(suits))
{
    setAccessibleName(name);
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(13);
    setMaxVisibleItems(20);
    connect(this, &QComboBox::activated, this, [this](int index) {
        m_choice = m_choices[index];
        Q_EMIT picked(std::string(m_choice));
    });
    connect(&session.statistics(), &Result::changed, this, &ColumnBox::fill);
    fill();
}

ColumnBox* ColumnBox::takingExpressions()
{
    setEditable(true);
    setInsertPolicy(QComboBox::NoInsert);
    setCompleter(nullptr);
    lineEdit()->setPlaceholderText(std::exchange(m_none, {}));
    connect(lineEdit(), &QLineEdit::returnPressed, this, [this] {
        m_choice = currentText().trimmed().toStdString();
        Q_EMIT picked(std::string(m_choice));
    });
    m_choices.clear();
    fill();
    return this;
}

void ColumnBox::setChoice(const std::string& choice)
{
    m_choice = choice;
    fill();
    setCurrentIndex(static_cast<int>(std::ranges::find(m_choices, m_choice) - m_choices.begin()));
}

void ColumnBox::fill()
{
    std::vector<std::string> choices = {{}};
    for (const ColumnStatistics& column : m_session.statistics().all()->columns) {
        const std::string choice = isEditable() ? filterName(column.profile.key.name) : column.profile.key.name;
        if ((!m_suits || m_suits(column)) && choice != choices.back())
            choices.push_back(choice);
    }
    if (choices.size() == 1 && !m_choices.empty() &&
        !m_session.statistics().all()->isComplete) // They are being made anew.
        choices = m_choices;
    if (std::ranges::count(choices, m_choice) == 0)
        choices.push_back(m_choice);
    if (choices == m_choices)
        return;
    m_choices = std::move(choices);
    QStringList titles;
    for (const std::string& choice : m_choices)
        titles << (choice.empty() ? m_none : isEditable() ? qs(choice) : shown(choice, 200));
    clear();
    addItems(titles);
    setCurrentIndex(static_cast<int>(std::ranges::find(m_choices, m_choice) - m_choices.begin()));
}

} // namespace tensorscope
