#pragma once

#include "model/loader/tensor_cursor.h"
#include "views/dialogs/export_dialog.h"
#include "views/records/record_table_pane.h"

namespace tensorscope {

/// What "export" may mean, given what is on screen. The likeliest goes first.

void addRecordChoices(ExportOffer& offer, const RecordSession& session, RecordTablePane& table,
                      const std::string& selectedColumn, bool asRepair);

struct TensorsOnScreen {
    const TensorSet& tensors;
    std::vector<TensorId> selected;
    std::string filter;
    std::size_t hits = 0;
    const TensorCursor& cursor;
    bool showsValues = false; ///< Those of the cursor's tensor.
};

void addTensorChoices(ExportOffer& offer, const TensorsOnScreen& screen, bool asRepair);

} // namespace tensorscope
