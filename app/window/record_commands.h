#pragma once

#include "views/dialogs/export_dialog.h"
#include "views/records/record_table_pane.h"

/// What the user is offered for a data set, in menus and in the export dialog.
namespace tensorscope {

void addValueEntries(QMenu* menu, const std::string& column, Values values,
                     const std::function<void(const std::string&)>& narrowFilter);
/// `sample` may be null.
void addColumnEntries(QMenu* menu, QWidget* page, RecordSession& session, const std::string& column,
                      const std::shared_ptr<const Record>& sample);
void addRecordChoices(ExportOffer& offer, const RecordSession& session, RecordTablePane& table,
                      const std::string& selectedColumn, bool asRepair);

/// The column to plot before the user has chosen one.
std::string mostTellingColumn(const RecordStatistics& statistics);

} // namespace tensorscope
