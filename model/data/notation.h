#pragma once

#include "model/data/json.h"
#include "model/data/numbers.h"

/// Values as JSON text, exactly as docs/command-line.md defines it.
namespace tensorscope::notation {

/// A JSON string if the bytes are UTF-8, else {"base64": ...}.
void appendBytes(Buffer& out, std::string_view bytes);
/// A JSON string in any case: bytes that are not UTF-8 are spelt \xNN.
void appendName(Buffer& out, std::string_view name);
void appendItem(Buffer& out, Values values, std::size_t index);
/// A number as it is for a person or a spreadsheet: NaN and Infinity without quotes.
void appendBareItem(Buffer& out, Values values, std::size_t index);
/// A flat list, whatever the shape.
void appendList(Buffer& out, Values values);
void appendArray(Buffer& out, const Array& array);

/// The items from `firstItem` on of a tensor with items, with their share of its brackets and commas.
void appendChunk(Buffer& out, Values values, std::uint64_t firstItem, const Shape& shape);

/// A number that is a value of `dtype`, bare.
std::string numberText(Number value, DType dtype);
Json numberJson(Number value, DType dtype);
Json bytesJson(std::string_view bytes);

/// Whether a value fits on a line: a scalar, or a list of them.
bool isShortJson(const Json& json);
/// Such a value as people read it, sizes and counts included; empty for any other.
std::string jsonForPeople(std::string_view key, const Json& json);

/// A report as text. It is safe on a terminal, and does not fail on bytes that are not UTF-8.
std::string dump(const Json& json, int indent = -1);

} // namespace tensorscope::notation
