#pragma once

#include "model/io/file.h"
#include "model/loader/tensors/tensor_session.h"

#include <QWidget>

namespace tensorscope {

/// Saves the histograms of all tensors in one go: as a PDF with a page for each, or as one CSV table.
void saveAllHistograms(QWidget* owner, const TensorSession& session, const Path& target);

} // namespace tensorscope
