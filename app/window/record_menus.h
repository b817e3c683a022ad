#pragma once

#include "model/loader/record_session.h"

#include <QMenu>

namespace tensorscope {

/// The menu entries for a value and for a column of a data set.

void addValueEntries(QMenu* menu, const std::string& column, Values values,
                     const std::function<void(const std::string&)>& narrowFilter);

/// `sample` may be null.
void addColumnEntries(QMenu* menu, QWidget* page, RecordSession& session, const std::string& column,
                      const std::shared_ptr<const Record>& sample);

} // namespace tensorscope
