#include "model/data/notation.h"

#include "model/data/number_text.h"
#include "model/data/text.h"
#include "model/io/error.h"

#include <absl/strings/escaping.h>

#include <cmath>

namespace tensorscope::notation {
namespace {

void appendNumeric(Buffer& out, Values item, NumberStyle style)
{
    if (item.dtype == DType::Bool)
        out.append(*item.data != 0 ? "true" : "false");
    else if (isPlainNumber(item.dtype))
        appendNumbers(out, item, style);
    else
        appendList(out, item.asRealParts());
}

void appendItems(Buffer& out, Values values)
{
    if (isPlainNumber(values.dtype))
        return appendNumbers(out, values, {", ", true});
    for (std::size_t i = 0; i < values.size; ++i) {
        if (i > 0)
            out.append(", ");
        appendItem(out, values, i);
    }
}

/// Control characters are escaped even where JSON would allow them, since the text may go to a terminal.
void appendUtf8(Buffer& out, std::string_view text)
{
    out.append('"');
    std::size_t copied = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<std::uint8_t>(text[i]);
        if (byte >= 0x20 && byte != '"' && byte != '\\' && byte != 0x7f && byte != 0xc2) [[likely]]
            continue;
        if (byte == 0xc2 && static_cast<std::uint8_t>(text[i + 1]) >= 0xa0)
            continue;
        out.append(text.substr(copied, i - copied));
        const unsigned code = byte == 0xc2 ? static_cast<std::uint8_t>(text[++i]) : byte;
        if (const std::size_t known = std::string_view("\"\\\n\r\t").find(text[i]); known != std::string_view::npos)
            out.append(std::string{'\\', "\"\\nrt"[known]});
        else
            out.append(fmt::format("\\u{:04x}", code));
        copied = i + 1;
    }
    out.append(text.substr(copied));
    out.append('"');
}

void appendDense(Buffer& out, Values values, std::span<const std::int64_t> shape)
{
    if (shape.empty())
        return appendItem(out, values, 0);
    if (shape.size() == 1)
        return appendList(out, values);
    if (values.size == 0 && out.size() + shape[0] > 64 * MiB)
        throw Error("A tensor without values has too many empty rows to print.");
    out.append('[');
    for (std::int64_t row = 0; row < shape[0]; ++row) {
        const std::size_t rowItems = values.size / shape[0];
        if (row > 0)
            out.append(", ");
        appendDense(out, values.slice(row * rowItems, rowItems), shape.subspan(1));
    }
    out.append(']');
}

/// Rows `first` to `end` of one level of a ragged array, as a list.
void appendRows(Buffer& out, const Array& array, std::size_t level, std::int64_t first, std::int64_t end)
{
    const Layout& layout = array.layout;
    if (level == layout.splits.size()) {
        const std::size_t rowItems = layout.shape[0] == 0 ? 0 : array.values.size / layout.shape[0];
        Shape shape = layout.shape;
        shape[0] = end - first;
        return appendDense(out, array.values.slice(first * rowItems, shape[0] * rowItems), shape);
    }
    out.append('[');
    for (std::int64_t row = first; row < end; ++row) {
        if (row > first)
            out.append(", ");
        appendRows(out, array, level + 1, layout.splits[level][row], layout.splits[level][row + 1]);
    }
    out.append(']');
}

void appendSparse(Buffer& out, Values values, const SparseIndex& index)
{
    out.append(R"({"indices": )");
    appendDense(out, valuesOf<std::int64_t>(DType::Int64, index.indices),
                Shape{static_cast<std::int64_t>(values.size), std::ssize(index.denseShape)});
    out.append(R"(, "values": )");
    appendList(out, values);
    out.append(R"(, "dense_shape": )");
    appendList(out, valuesOf<std::int64_t>(DType::Int64, index.denseShape));
    out.append('}');
}

} // namespace

void appendBytes(Buffer& out, std::string_view bytes)
{
    if (isUtf8(bytes))
        return appendUtf8(out, bytes);
    out.append(R"({"base64": ")");
    out.append(absl::Base64Escape({bytes.data(), bytes.size()}));
    out.append(R"("})");
}

void appendName(Buffer& out, std::string_view name)
{
    appendUtf8(out, nameText(name));
}

void appendItem(Buffer& out, Values values, std::size_t index)
{
    if (values.dtype == DType::String)
        appendBytes(out, values.strings()[index]);
    else if (isNumeric(values.dtype))
        appendNumeric(out, values.slice(index, 1), {.quotesNonFinite = true});
    else
        out.append("null");
}

void appendBareItem(Buffer& out, Values values, std::size_t index)
{
    appendNumeric(out, values.slice(index, 1), {});
}

void appendList(Buffer& out, Values values)
{
    out.append('[');
    appendItems(out, values);
    out.append(']');
}

void appendArray(Buffer& out, const Array& array)
{
    if (array.layout.sparse)
        appendSparse(out, array.values, *array.layout.sparse);
    else if (array.layout.splits.empty())
        appendDense(out, array.values, array.layout.shape);
    else
        appendRows(out, array, 0, 0, std::ssize(array.layout.splits.front()) - 1);
}

void appendChunk(Buffer& out, Values values, std::uint64_t firstItem, const Shape& shape)
{
    Shape position = unravel(firstItem, shape);
    for (std::size_t i = 0, count = 1; i < values.size; i += count) {
        if (firstItem + i > 0)
            out.append(", ");
        for (std::size_t axis = shape.size(); axis-- > 0 && position[axis] == 0;)
            out.append('[');
        if (!shape.empty()) { // The rest of the row goes at once.
            count = std::min<std::uint64_t>(values.size - i, shape.back() - position.back());
            position.back() += static_cast<std::int64_t>(count) - 1;
        }
        appendItems(out, values.slice(i, count));
        for (std::size_t axis = shape.size(); axis-- > 0 && ++position[axis] == shape[axis];) {
            position[axis] = 0;
            out.append(']');
        }
    }
}

std::string numberText(Number value, DType dtype)
{
    if (dtype == DType::Bool)
        return value != 0 ? "true" : "false";
    Buffer text;
    withWorkingType(dtype, [&]<typename T>(T) {
        const auto item = static_cast<T>(value);
        appendNumbers(text, valuesOf(dtypeOf<T>(), std::span(&item, 1)));
    });
    return text.toString();
}

Json numberJson(Number value, DType dtype)
{
    const std::string text = numberText(value, dtype);
    return value.isFinite() ? Json::parse(text) : Json(text);
}

Json bytesJson(std::string_view bytes)
{
    return isUtf8(bytes) ? Json(bytes) : Json{{"base64", absl::Base64Escape({bytes.data(), bytes.size()})}};
}

bool isShortJson(const Json& json)
{
    return !json.is_structured() || json.empty() ||
           (json.is_array() && json.size() <= 16 && std::ranges::all_of(json, &Json::is_number));
}

std::string jsonForPeople(std::string_view key, const Json& json)
{
    if (json.is_number_unsigned())
        return key == "bytes" ? humanSize(json) : grouped(json);
    return json.is_string() ? json.get<std::string>() : isShortJson(json) ? dump(json) : std::string();
}

std::string dump(const Json& json, int indent)
{
    return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

} // namespace tensorscope::notation
