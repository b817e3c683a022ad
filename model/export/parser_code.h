#pragma once

#include "model/analysis/checks/parser_schema.h"

namespace tensorscope {

enum class SchemaForm : std::uint8_t { Text, Binary, Python };

struct WrittenSchema {
    std::string content;
    std::vector<std::string> warnings;
    std::vector<Problem> problems;
};

/// How to parse these records: inferred from all of them, or for a snapshot taken from its element spec.
///
/// Their values must be as they are stored. Python goes on to apply `decodings`, and loads just these records.
WrittenSchema writeSchema(const RecordSet& records, const std::vector<Decoding>& decodings, SchemaForm form,
                          Progress& progress);

} // namespace tensorscope
