#pragma once

#include "model/loader/records/record_session.h"

#include <QMenu>

namespace tensorscope {

/// These add what can be done with a value, a column and a whole data set. Dialogs open over `owner`.
void addValueEntries(QMenu* menu, RecordSession& session, const std::string& column, Values values);
void addColumnEntries(QMenu* menu, QWidget* owner, RecordSession& session, const std::string& column);
void addDataSetEntries(QMenu* menu, QWidget* owner, RecordSession& session);

} // namespace tensorscope
