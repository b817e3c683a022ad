#pragma once

#include "model/formats/framing/framed_record_set.h"
#include "model/formats/source.h"

namespace tensorscope {

/// Makes `format` decode each record as a message, with a column for each field and nested fields by their paths.
void decodeAsMessages(FramedFormat& format, const DecodeAs& as, Survey& survey);

/// A file without framing, as one record.
IndexedRecordsPtr openBareMessage(const File& file, const DecodeAs& as, Survey& survey);

} // namespace tensorscope
