#include "model/analysis/records/decoding.h"

#include "model/data/numbers.h"
#include "model/data/record_view.h"
#include "model/data/text.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/inflater.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <numeric>

namespace tensorscope {
namespace {

std::optional<std::int64_t> soleInteger(const Array* cell)
{
    if (!cell || !isInteger(cell->dtype()) || cell->values.size != 1)
        return std::nullopt;
    return static_cast<std::int64_t>(std::min<Number>(numberAt(cell->values, 0), 0x1p62L));
}

std::optional<Shape> shapeIn(const Decoding& decoding, const Batch& batch, Row row, std::uint64_t items)
{
    Shape shape;
    for (const Decoding::Size& size : decoding.shape) {
        const auto* name = std::get_if<std::string>(&size);
        const std::optional<Array> cell = name ? batch.cell(*name, row) : std::nullopt;
        shape.push_back(name ? soleInteger(cell ? &*cell : nullptr).value_or(-2) : std::get<std::int64_t>(size));
    }
    return fitShape(shape, items);
}

/// Several values of one cell become one array, with a new first axis.
std::optional<Array> stacked(const std::vector<Array>& parts)
{
    if (parts.size() <= 1)
        return parts.empty() ? std::nullopt : std::optional(parts.front());
    Buffer items;
    for (const Array& part : parts) {
        if (part.dtype() != parts.front().dtype() || part.layout.shape != parts.front().layout.shape ||
            items.size() > 2 * GiB)
            return std::nullopt;
        items.append(part.values.bytes());
    }
    Shape shape = parts.front().layout.shape;
    shape.insert(shape.begin(), std::ssize(parts));
    return Array::owning(parts.front().dtype(), shape, std::move(items), std::make_shared<std::vector<Array>>(parts));
}

std::optional<Array> decodeValue(const Decoding& decoding, std::string_view bytes, const Batch& batch, Row row)
{
    if (!decoding.dtype)
        return parseTensor(bytes);
    std::optional<Buffer> items = decoding.isDeflated ? inflateZlib(bytes, maxFilledBytes) : Buffer();
    if (!decoding.isDeflated)
        items->append(bytes);
    const std::size_t width = widthOf(*decoding.dtype);
    const std::optional<Shape> shape =
        items && items->size() % width == 0 ? shapeIn(decoding, batch, row, items->size() / width) : std::nullopt;
    if (!items || !shape)
        return std::nullopt;
    return Array::owning(*decoding.dtype, *shape, std::move(*items));
}

/// Nothing if a value would change.
std::optional<Array> convertExactly(const Array& cell, DType dtype)
{
    std::uint64_t overflows = 0;
    const bool isRealPair = kindOf(dtype) != Kind::Complex && (isFloat(dtype) || isInteger(cell.dtype()));
    if (!isRealPair && dtype != cell.dtype())
        return std::nullopt;
    Array converted = convertArray(cell, dtype, overflows);
    for (std::size_t i = 0; isInteger(dtype) && dtype != cell.dtype() && i < cell.values.size; ++i)
        overflows += numberAt(converted.values, i) != numberAt(cell.values, i) ? 1 : 0;
    return overflows == 0 ? std::optional(std::move(converted)) : std::nullopt;
}

std::optional<Array> decodeCell(const Decoding& decoding, const Array& cell, const Batch& batch, Row row)
{
    if (cell.dtype() == DType::String) {
        std::vector<Array> parts;
        for (const std::string_view bytes : cell.values.strings()) {
            std::optional<Array> part = decodeValue(decoding, bytes, batch, row);
            if (!part)
                return std::nullopt;
            parts.push_back(std::move(*part));
        }
        return stacked(parts);
    }
    const std::optional<Shape> shape = shapeIn(decoding, batch, row, cell.values.size);
    std::optional<Array> converted =
        decoding.dtype && shape && isNumeric(cell.dtype()) ? convertExactly(cell, *decoding.dtype) : std::nullopt;
    if (converted && shape)
        converted->layout = {.shape = *shape};
    return converted;
}

Batch rowsOf(const Batch& batch, Row first, Row end)
{
    std::vector<Row> rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    Batch part = batch.take(rows);
    part.problems = batch.problems;
    return part;
}

class DecodedRecordSet final : public RecordView {
public:
    DecodedRecordSet(RecordSetPtr source, std::vector<Decoding> decodings)
        : RecordView(std::move(source)), m_decodings(std::move(decodings))
    {
    }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        RecordView::read(
            numbers, needed(columns),
            [&](const Batch& batch) {
                for (Row row = 0; row < batch.size();)
                    visit(decodeSome(batch, row, columns));
            },
            progress);
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        ScanRequest wider = request;
        wider.columns = needed(request.columns);
        const auto workOnParts = [&](const Batch& batch) -> InOrder {
            Row row = 0;
            InOrder first = work(decodeSome(batch, row, request.columns));
            if (row == batch.size())
                return first;
            // The other parts go one at a time, so that neither they nor what is made of them piles up.
            return [&, next = std::move(first), rest = rowsOf(batch, row, batch.size())]() mutable {
                for (Row restRow = 0; !next || next(); next = work(decodeSome(rest, restRow, request.columns))) {
                    if (restRow == rest.size())
                        return true;
                }
                return false;
            };
        };
        return RecordView::scan(wider, workOnParts, progress);
    }

private:
    ColumnChoice needed(const ColumnChoice& columns) const
    {
        std::vector<std::string> sizes;
        for (const Decoding& decoding : m_decodings) {
            if (columns.includes(decoding.column))
                std::ranges::copy(decoding.sizeColumns(), std::back_inserter(sizes));
        }
        return columns.with(sizes);
    }

    /// Decodes from `row` on, and moves that to where it stopped: a few bytes can stand for a huge array.
    Batch decodeSome(const Batch& source, Row& row, const ColumnChoice& columns) const
    {
        std::vector<Batch> stored;
        for (const Decoding& decoding : m_decodings)
            stored.push_back(source.only(decoding.column));
        std::map<std::pair<std::string_view, DType>, std::shared_ptr<Column>> results;
        std::vector<std::shared_ptr<const void>> owners;
        const Row first = row;
        for (std::size_t bytes = 0; row < source.size() && bytes <= maxExpandedBytes; ++row) {
            for (std::size_t i = 0; i < stored.size(); ++i) {
                const std::string& name = m_decodings[i].column;
                const std::optional<Array> own = stored[i].cell(name, row);
                if (!own)
                    continue;
                const Array cell = decodeCell(m_decodings[i], *own, source, row).value_or(*own);
                std::shared_ptr<Column>& column = results[{name, cell.dtype()}];
                if (!column)
                    column = std::make_shared<Column>(ColumnKey{name, cell.dtype()});
                column->addCell(row - first, cell);
                bytes += cell.values.bytes().size();
                if (!isNumeric(cell.dtype()))
                    owners.push_back(cell.owner);
            }
        }
        Batch part = rowsOf(source, first, row);
        std::ranges::move(owners, std::back_inserter(part.owners));
        std::erase_if(part.columns, [this](const auto& column) {
            return std::ranges::count(m_decodings, column->name(), &Decoding::column) > 0;
        });
        for (const auto& [key, column] : results)
            part.columns.push_back(column);
        columns.applyTo(part);
        return part;
    }

    std::vector<Decoding> m_decodings;
};

} // namespace

Decoding Decoding::parse(std::string_view text)
{
    Decoding decoding;
    std::string type;
    std::string sizes;
    if (RE2::FullMatch(text, "(?s)(.+)=tensor", &decoding.column))
        return decoding;
    std::string wrapper;
    if (!RE2::FullMatch(text, R"((?s)(.+)=(zlib:|)(\w+)(\[.*\]|))", &decoding.column, &wrapper, &type, &sizes))
        throw Error("--decode {}: write COLUMN=tensor, or a dtype and a shape such as 'COLUMN=uint8[28,28,1]'.", text);
    decoding.isDeflated = !wrapper.empty();
    decoding.dtype = dtypeNamed(type);
    if (!decoding.dtype || !isNumeric(*decoding.dtype))
        throw Error("--decode {}: \"{}\" is not a numeric dtype such as uint8 or float32.", text, type);
    const std::string list = sizes.empty() ? "-1" : sizes.substr(1, sizes.size() - 2);
    for (const absl::string_view part : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
        std::int64_t number = 0;
        decoding.shape.push_back(absl::SimpleAtoi(part, &number) ? Size(number)
                                                                 : Size(std::string(absl::StripAsciiWhitespace(part))));
        if (number < -1 || std::ranges::count(decoding.shape, Size(-1)) > 1)
            throw Error("--decode {}: only one size may be -1, and no other negative.", text);
    }
    return decoding;
}

std::string Decoding::text() const
{
    std::vector<std::string> sizes;
    for (const Size& size : shape)
        sizes.push_back(std::visit([](const auto& value) { return fmt::format("{}", value); }, size));
    if (!dtype)
        return column + "=tensor";
    return fmt::format("{}={}{}[{}]", column, isDeflated ? "zlib:" : "", dtypeName(*dtype), fmt::join(sizes, ","));
}

std::vector<std::string> Decoding::sizeColumns() const
{
    std::vector<std::string> names;
    for (const Size& size : shape) {
        if (const auto* name = std::get_if<std::string>(&size))
            names.push_back(*name);
    }
    return names;
}

RecordSetPtr decodeColumns(RecordSetPtr records, std::vector<Decoding> decodings)
{
    std::set<std::string> named;
    std::ranges::reverse(decodings); // Of two for one column, the later counts.
    std::erase_if(decodings, [&named](const Decoding& decoding) { return !named.insert(decoding.column).second; });
    return decodings.empty() ? records : std::make_shared<DecodedRecordSet>(std::move(records), std::move(decodings));
}

void requireSomeFit(const RecordSet& stored, const Decoding& decoding, Progress& progress)
{
    std::atomic<bool> hasBytes = false;
    std::atomic<bool> fits = false;
    const auto work = [&](const Batch& batch) {
        for (Row row = 0; row < batch.size() && !fits; ++row) {
            const std::optional<Array> cell = batch.cell(decoding.column, row);
            if (cell && cell->dtype() == DType::String && cell->values.size > 0)
                (decodeCell(decoding, *cell, batch, row) ? fits : hasBytes) = true;
            else if (cell && isNumeric(cell->dtype()))
                fits = true;
        }
        return [&fits] { return !fits; };
    };
    stored.scan({.columns = ColumnChoice::only({decoding.column}).with(decoding.sizeColumns())}, work, progress);
    if (hasBytes && !fits)
        throw Error("--decode {}: no value of the column {}.", decoding.text(),
                    decoding.dtype
                        ? "has that size"
                        : fmt::format("is a serialized tensor, or each would fill more than the limit of {} MiB",
                                      maxFilledBytes / MiB));
}

std::vector<Decoding> evidentDecodings(const RecordSet& records, Progress& progress)
{
    std::vector<Decoding> found;
    for (const auto& [name, hint] : records.info().hints) {
        if (hint.isRaw && hint.dtype && isNumeric(*hint.dtype) && hint.shape)
            found.push_back({name, hint.dtype, {hint.shape->begin(), hint.shape->end()}, hint.isDeflated});
    }
    const auto work = [&found](const Batch& batch) {
        std::vector<Decoding> tensors;
        for (const auto& column : batch.columns) {
            const Values values = column->values();
            const auto isTensor = [](std::string_view bytes) { return parseTensor(bytes).has_value(); };
            if (values.dtype == DType::String && values.size > 0 &&
                std::ranges::all_of(values.strings().first(std::min<std::size_t>(values.size, 3)), isTensor))
                tensors.push_back({column->name()});
        }
        return [&found, tensors] {
            std::ranges::copy(tensors, std::back_inserter(found));
            return false;
        };
    };
    records.scan({}, work, progress);
    return found;
}

std::vector<std::string> sizeColumnNames(std::string_view picture, std::string_view side)
{
    const std::size_t slash = picture.rfind('/');
    std::vector<std::string> names = {fmt::format("{}/{}", picture, side), fmt::format("{}_{}", picture, side)};
    names.push_back(slash == std::string_view::npos ? std::string(side)
                                                    : fmt::format("{}/{}", picture.substr(0, slash), side));
    if (const std::size_t underscore = picture.rfind('_'); underscore != std::string_view::npos)
        names.push_back(fmt::format("{}_{}", picture.substr(0, underscore), side));
    return names;
}

std::vector<Decoding> plausibleDecodings(const Record& record, const std::string& column)
{
    const Array* cell = record.find(column);
    if (!cell || cell->values.size == 0 || kindOf(cell->dtype()) == Kind::Opaque)
        return {};
    const bool isBytes = cell->dtype() == DType::String;
    std::vector<Decoding> found;
    if (isBytes && parseTensor(cell->values.strings().front()))
        found.push_back({column});

    const auto findSize = [&](std::string_view side) {
        for (const std::string& name : sizeColumnNames(column, side)) {
            if (const std::optional<std::int64_t> size = soleInteger(record.find(name)); size > 0 && size < 1 << 20)
                return std::pair(name, *size);
        }
        return std::pair(std::string(), std::int64_t{0});
    };
    const auto [heightName, height] = findSize("height");
    const auto [widthName, width] = findSize("width");
    const auto [depthName, depth] = std::max(findSize("depth"), findSize("channels"));
    const std::vector<DType> dtypes = isBytes ? std::vector{DType::UInt8, DType::Float32} : std::vector{cell->dtype()};
    for (const bool isNamed : {true, false}) {
        for (const DType dtype : dtypes) {
            const auto size =
                static_cast<std::int64_t>(isBytes ? cell->values.strings().front().size() : cell->values.size);
            for (const std::int64_t channels : {1, 3, 4}) {
                const std::int64_t pixelSize = channels * (isBytes ? static_cast<std::int64_t>(widthOf(dtype)) : 1);
                const std::int64_t side = std::llround(std::sqrt(size / pixelSize));
                if (isNamed && height * width * pixelSize == size && size > 0)
                    found.push_back(
                        {column,
                         dtype,
                         {heightName, widthName, channels == depth ? Decoding::Size(depthName) : channels}});
                else if (!isNamed && side >= 4 && side * side * pixelSize == size)
                    found.push_back({column, dtype, {side, side, channels}});
            }
        }
    }
    return found;
}

} // namespace tensorscope
