#include "model/analysis/records/decoding.h"

#include "model/data/numbers.h"
#include "model/data/record_adapter.h"
#include "model/data/text.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/inflater.h"

#include <fmt/ranges.h>
#include <numeric>

namespace tensorscope {
namespace {

/// A size that the record does not give is -2.
Shape sizesIn(const Decoding& decoding, const Batch& batch, Row row)
{
    Shape shape;
    for (const Decoding::Size& size : decoding.shape) {
        const auto* name = std::get_if<std::string>(&size);
        const std::optional<Array> cell = name ? batch.cell(*name, row) : std::nullopt;
        shape.push_back(name ? (cell ? soleInteger(cell->values) : std::nullopt).value_or(-2)
                             : std::get<std::int64_t>(size));
    }
    return shape;
}

std::optional<Shape> shapeIn(const Decoding& decoding, const Batch& batch, Row row, std::uint64_t items)
{
    return fitShape(sizesIn(decoding, batch, row), items);
}

/// Several values of one cell become one array, with a new first axis.
std::optional<Array> stacked(const std::vector<Array>& parts, bool isSequence)
{
    if (parts.empty())
        return std::nullopt;
    if (parts.size() == 1 && !isSequence)
        return parts.front();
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
    const bool isRealPair = (isInteger(dtype) || isFloat(dtype)) && (isFloat(dtype) || isInteger(cell.dtype()));
    if (!isRealPair && dtype != cell.dtype())
        return std::nullopt;
    // An Example has no uint64, so writers store its bits as int64.
    Array converted = convertArray(cell, dtype, overflows);
    if (isInteger(dtype) && convertArray(converted, cell.dtype(), overflows).values.bytes() != cell.values.bytes())
        return std::nullopt;
    return overflows == 0 ? std::optional(std::move(converted)) : std::nullopt;
}

std::optional<Array> decodeCell(const Decoding& decoding, const Array& cell, const Batch& batch, Row row)
{
    if (cell.dtype() == DType::String && decoding.dtype != DType::String) {
        std::vector<Array> parts;
        for (const std::string_view bytes : cell.values.strings()) {
            std::optional<Array> part = decodeValue(decoding, bytes, batch, row);
            if (!part)
                return std::nullopt;
            parts.push_back(std::move(*part));
        }
        return stacked(parts, decoding.isSequence);
    }
    const std::optional<Shape> shape = shapeIn(decoding, batch, row, cell.values.size);
    std::optional<Array> converted =
        decoding.dtype && shape && (isNumeric(cell.dtype()) || decoding.dtype == cell.dtype())
            ? convertExactly(cell, *decoding.dtype)
            : std::nullopt;
    if (converted && shape)
        converted->layout = {.shape = *shape};
    return converted;
}

/// The dtypes of which `bytes` would fill the shape.
std::string dtypesThatFit(const Decoding& decoding, std::uint64_t bytes, const Batch& batch, Row row)
{
    std::vector<std::string> names;
    for (const DType dtype :
         {DType::UInt8, DType::UInt16, DType::Float16, DType::Float32, DType::Int32, DType::Float64, DType::Int64}) {
        if (bytes % widthOf(dtype) == 0 && shapeIn(decoding, batch, row, bytes / widthOf(dtype)))
            names.push_back(dtypeName(dtype));
    }
    return fmt::format("{}", fmt::join(names, " or "));
}

/// Goes on from "no value of the column".
std::string explainMisfit(const Decoding& decoding, const Array& cell, const Batch& batch, Row row)
{
    if (!decoding.dtype)
        return fmt::format("is a serialized tensor, or each would fill more than the limit of {} MiB.",
                           maxFilledBytes / MiB);
    Shape known = sizesIn(decoding, batch, row);
    const bool isOpen = std::ranges::count(known, -1) > 0;
    std::ranges::replace(known, -1, 1);
    const std::optional<std::uint64_t> items = checkedItemCount(known);
    if (!items)
        return fmt::format("has that shape. For record {} it comes to {}.", batch.records[row].number,
                           shapeText(known));
    const std::string_view multiple = isOpen ? "a multiple of " : "";
    if (cell.dtype() != DType::String) {
        if (shapeIn(decoding, batch, row, cell.values.size))
            return fmt::format("can be held by {}.", dtypeName(*decoding.dtype));
        return fmt::format("has that size. The first has {}, where the shape needs {}{}.",
                           counted(cell.values.size, "number"), multiple, grouped(*items));
    }
    std::uint64_t bytes = cell.values.strings().front().size();
    if (decoding.isDeflated) {
        const std::optional<Buffer> inflated = inflateZlib(cell.values.strings().front(), maxFilledBytes);
        if (!inflated)
            return fmt::format("is a zlib stream of up to {} MiB.", maxFilledBytes / MiB);
        bytes = inflated->size();
    }
    const std::string others = dtypesThatFit(decoding, bytes, batch, row);
    return fmt::format("has that size. The first has {}, where {} needs {}{}. {} would fit.", counted(bytes, "byte"),
                       dtypeName(*decoding.dtype), multiple, grouped(*items * widthOf(*decoding.dtype)),
                       others.empty() ? "No dtype" : others);
}

Batch rowsOf(const Batch& batch, Row first, Row end)
{
    std::vector<Row> rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    Batch part = batch.take(rows);
    part.problems = batch.problems;
    return part;
}

class DecodedRecordSet final : public RecordAdapter {
public:
    DecodedRecordSet(RecordSetPtr source, std::vector<Decoding> decodings)
        : RecordAdapter(std::move(source)), m_decodings(std::move(decodings))
    {
    }

    /// Decodes what `source` has under these numbers.
    void read(const IndexedRecordSet& source, std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const
    {
        const auto visitDecoded = [&](const Batch& batch) {
            for (Row row = 0; row < batch.size();)
                visit(decodeSome(batch, row, columns));
        };
        source.read(numbers, needed(columns), visitDecoded, progress);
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
        return RecordAdapter::scan(wider, workOnParts, progress);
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

class IndexedDecodedSet final : public IndexedRecordSet {
public:
    IndexedDecodedSet(IndexedRecordsPtr source, const std::vector<Decoding>& decodings, RecordSetInfo info)
        : m_source(std::move(source)), m_info(std::move(info))
    {
        if (!decodings.empty())
            m_decoded.emplace(m_source, latestForEachColumn(decodings));
    }

    const RecordSetInfo& info() const override { return m_info; }
    IndexState indexState() const override { return m_source->indexState(); }
    ScanReport buildIndex(Progress& progress) const override { return m_source->buildIndex(progress); }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        if (m_decoded)
            m_decoded->read(*m_source, numbers, columns, visit, progress);
        else
            m_source->read(numbers, columns, visit, progress);
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return m_decoded ? m_decoded->scan(request, work, progress) : m_source->scan(request, work, progress);
    }

private:
    IndexedRecordsPtr m_source;
    RecordSetInfo m_info;
    std::optional<DecodedRecordSet> m_decoded;
};

} // namespace

RecordSetPtr decodeColumns(RecordSetPtr records, std::vector<Decoding> decodings)
{
    decodings = latestForEachColumn(std::move(decodings));
    return decodings.empty() ? records : std::make_shared<DecodedRecordSet>(std::move(records), std::move(decodings));
}

IndexedRecordsPtr decodeColumns(IndexedRecordsPtr records, const std::vector<Decoding>& decodings, RecordSetInfo info)
{
    return std::make_shared<IndexedDecodedSet>(std::move(records), decodings, std::move(info));
}

void requireSomeFit(const RecordSet& stored, const Decoding& decoding, Progress& progress)
{
    bool fits = false;
    std::string firstMisfit;
    const auto work = [&](const Batch& batch) -> InOrder {
        std::string misfit;
        for (Row row = 0; row < batch.size(); ++row) {
            const std::optional<Array> cell = batch.cell(decoding.column, row);
            if (!cell || cell->values.size == 0 || kindOf(cell->dtype()) == Kind::Opaque)
                continue;
            if (decodeCell(decoding, *cell, batch, row)) {
                return [&fits] {
                    fits = true;
                    return false;
                };
            }
            if (misfit.empty())
                misfit = explainMisfit(decoding, *cell, batch, row);
        }
        return [&firstMisfit, misfit] {
            if (firstMisfit.empty())
                firstMisfit = misfit;
            return true;
        };
    };
    stored.scan({.columns = ColumnChoice::only({decoding.column}).with(decoding.sizeColumns())}, work, progress);
    if (!fits && !firstMisfit.empty())
        throw Error(about(decoding.text(), ErrorCode::BadDecoding), "no value of the column {}", firstMisfit);
}

} // namespace tensorscope
