#pragma once

#include "model/loader/records/record_session.h"

#include <QComboBox>

namespace tensorscope {

/// Picks which picture of a record is shown. It follows the selected column, where that has pictures.
class PictureBox : public QComboBox {
    Q_OBJECT

public:
    PictureBox(RecordSession& session, const QString& name);

    /// Empty for three bands as colours, and unset while there are no pictures.
    std::optional<std::string> column() const;

Q_SIGNALS:
    void columnChanged();

private:
    void fill();

    RecordSession& m_session;
    std::vector<std::string> m_columns;
    std::optional<std::string> m_picked; ///< The last that was selected.
};

} // namespace tensorscope
