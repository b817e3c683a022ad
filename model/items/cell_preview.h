#pragma once

#include "model/items/picture.h"
#include "model/loader/records/preview_cache.h"

/// How cells are shown. None of this needs the GUI thread.
namespace tensorscope {

/// A cell with the shape and the type that metadata gives it, if they fit.
Array withHint(Array cell, const ColumnHint* hint);
const ColumnHint* hintFor(const ColumnHints& hints, std::string_view column);

/// One item in a few words.
QString itemText(Values values, std::size_t index, const IdNames* labels = nullptr);
/// Whether the items are few and short enough to be offered as filters.
bool canFilterBy(Values values);
/// With empty `thumbnail`, pictures are only named.
CellPreview previewCell(const Array& cell, const ColumnHint* hint, QSize thumbnail = {});

} // namespace tensorscope
