#pragma once

#include "model/data/array.h"
#include "model/loader/job.h"

#include <QMenu>

namespace tensorscope {

/// For a value of bytes, adds saving it and, if it is a message, all that lies in its fields. `stem` starts the names.
void addSavingEntries(QMenu* menu, QWidget* owner, Activity& activity, const Array& value, const std::string& stem);

} // namespace tensorscope
