#pragma once

#include "model/loader/tensors/tensor_session.h"

#include <QMenu>

namespace tensorscope {

/// Adds what can be done with one tensor.
void addTensorEntries(QMenu* menu, TensorSession& session, const std::string& name);
/// The same for all of them. Dialogs open over `owner`.
void addTensorSetEntries(QMenu* menu, QWidget* owner, TensorSession& session);

} // namespace tensorscope
