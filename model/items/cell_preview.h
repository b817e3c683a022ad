#pragma once

#include "model/analysis/content/annotations.h"
#include "model/items/picture.h"
#include "model/loader/records/preview_cache.h"

/// How cells are shown. None of this needs the GUI thread.
namespace tensorscope {

/// One item in a few words.
QString itemText(Values values, std::size_t index, const IdNames* labels = nullptr);
/// Whether the items are few and short enough to be offered as filters.
bool canFilterBy(Values values);
/// Pictures are only named.
CellPreview previewCell(const Array& cell, const ColumnHint* hint);
/// They are drawn at this size.
CellPreview previewCell(const std::string& column, const Array& cell, const Depiction& depiction, QSize thumbnail);

} // namespace tensorscope
