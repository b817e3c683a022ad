#pragma once

#include "model/analysis/checks/parser_schema.h"
#include "model/analysis/checks/rule.h"
#include "model/analysis/content/boxes.h"

/// Rules that can judge a record by itself.
namespace tensorscope {

void objectToNonFinite(const RecordSetInfo& info, const Batch& batch, Objections& objections);
void objectToUnknownIds(const ColumnHints& hints, const Batch& batch, Objections& objections);
/// What tf.io.parse_example would reject.
void objectToSchemaViolations(const ParserSchema& schema, const Batch& batch, Objections& objections);

} // namespace tensorscope
