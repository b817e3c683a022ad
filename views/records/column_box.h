#pragma once

#include "model/loader/records/record_session.h"
#include <QComboBox>

namespace tensorscope {

/// Picks a column from those that suit, as the statistics come to know them.
class ColumnBox : public QComboBox {
    Q_OBJECT

public:
    using Suits = std::function<bool(const ColumnStatistics&)>;

    /// The name is also for screen readers. `none` is the title of the empty choice.
    ColumnBox(const RecordSession& session, const QString& name, QString none, Suits suits = {});

    /// Lets an expression be typed, and makes the choices names as a filter writes them.
    ColumnBox* takingExpressions();
    void setChoice(const std::string& choice);

    static bool hasNumbers(const ColumnStatistics& column) { return column.summary.numbers.has_value(); }
    static bool hasVectors(const ColumnStatistics& column)
    {
        return hasNumbers(column) && column.profile.usualLength > 2 && column.profile.usualLengthLead > 0;
    }

Q_SIGNALS:
    void picked(const std::string& choice);

private:
    void fill();

    const RecordSession& m_session;
    QString m_none;
    Suits m_suits;
    std::vector<std::string> m_choices;
    std::string m_choice;
};

} // namespace tensorscope
