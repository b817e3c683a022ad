#include "model/export/columnar/table_schema.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include <absl/container/flat_hash_set.h>

namespace tensorscope {
namespace {

constexpr std::size_t deepestNesting = 16;

DType leafTypeOf(DType dtype)
{
    const auto byWidth = [dtype](const std::array<DType, 4>& types) {
        return types.at(std::countr_zero(widthOf(dtype)));
    };
    switch (kindOf(dtype)) {
    case Kind::Bool: return dtype;
    case Kind::Signed: return byWidth({DType::Int8, DType::Int16, DType::Int32, DType::Int64});
    case Kind::Unsigned: return byWidth({DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64});
    case Kind::Float: return dtype == DType::Float64 ? dtype : DType::Float32;
    case Kind::Complex: return dtype == DType::Complex128 ? DType::Float64 : DType::Float32;
    default: return DType::String;
    }
}

void addOffset(std::vector<std::int32_t>& offsets, std::uint64_t length)
{
    if (length >= 2 * GiB - offsets.back())
        throw Error("A value is larger than the 2 GiB that Parquet and Arrow can hold.");
    offsets.push_back(offsets.back() + static_cast<std::int32_t>(length));
}

void addValues(NestedCells& cells, Values values, DType dtype)
{
    values = values.asRealParts();
    if (dtype == DType::String) {
        for (const std::string_view string : values.strings()) {
            addOffset(cells.stringOffsets, string.size());
            cells.values.append(string);
        }
    } else if (values.dtype == dtype || values.size == 0) {
        cells.values.append(values.bytes());
    } else {
        std::uint64_t overflows = 0;
        cells.values.append(
            convertArray({values, Layout::list(values.size), nullptr}, dtype, overflows).values.bytes());
    }
}

void addNesting(NestedCells& cells, const Array& cell)
{
    Shape shape = cell.layout.shape;
    const bool isComplex = kindOf(cell.dtype()) == Kind::Complex;
    if (shape.empty())
        shape.push_back(1);
    if (isComplex && cells.offsets.size() == 1)
        shape.clear();
    if (isComplex)
        shape.push_back(2);
    const auto& splits = cell.layout.splits;
    if (splits.size() + shape.size() != cells.offsets.size()) // It has no type, and so no values.
        return addOffset(cells.offsets.front(), 0);
    auto level = cells.offsets.begin();
    addOffset(*level++, splits.empty() ? shape.front() : splits.front().size() - 1);
    for (const std::vector<std::int64_t>& own : splits) {
        for (std::size_t i = 1; i < own.size(); ++i)
            addOffset(*level, own[i] - own[i - 1]);
        ++level;
    }
    std::int64_t lists = 1;
    for (std::size_t axis = 1; axis < shape.size(); ++axis, ++level) {
        lists *= shape[axis - 1];
        if (lists >= static_cast<std::int64_t>(GiB / 4))
            throw Error("A tensor of shape {} has more rows than can be written as nested lists.", shapeText(shape));
        for (std::int64_t i = 0; i < lists; ++i)
            addOffset(*level, shape[axis]);
    }
}

std::optional<Values> partOfCell(const Array& cell, const TableColumn& column)
{
    const Layout& layout = cell.layout;
    const auto listOf = [](std::span<const std::int64_t> numbers) { return valuesOf(DType::Int64, numbers); };
    switch (column.part) {
    case TableColumn::Part::Sizes: return listOf(layout.sparse ? layout.sparse->denseShape : layout.shape);
    case TableColumn::Part::Indices:
        return layout.sparse ? std::optional(listOf(layout.sparse->indices)) : std::nullopt;
    case TableColumn::Part::RowSplits:
        return column.level < layout.splits.size() ? std::optional(listOf(layout.splits[column.level])) : std::nullopt;
    default: return cell.values;
    }
}

void addCell(NestedCells& cells, Row row, const Array& cell, const TableColumn& column)
{
    const std::optional<Values> values = partOfCell(cell, column);
    if (!values)
        return;
    cells.rows.push_back(row);
    if (column.part != TableColumn::Part::Nested)
        addOffset(cells.offsets.front(), values->asRealParts().size);
    else if (column.depth > 0)
        addNesting(cells, cell);
    addValues(cells, *values, column.dtype);
}

/// `sources` is a column of a batch, or two if some of its cells have no type.
void addCells(NestedCells& cells, std::span<const Column* const> sources, const std::vector<Row>& places,
              const TableColumn& column)
{
    const Column& first = *sources.front();
    if (sources.size() == 1 && first.isFlat() && column.part == TableColumn::Part::Nested && column.depth <= 1 &&
        kindOf(first.dtype()) != Kind::Complex) {
        for (std::size_t cell = 0; cell < first.cellCount(); ++cell) {
            cells.rows.push_back(places[first.rowOf(cell)]);
            if (column.depth == 1)
                addOffset(cells.offsets.front(), first.values(cell).size);
        }
        return addValues(cells, first.values(), column.dtype);
    }
    std::map<Row, Array> byRow;
    for (const Column* source : sources) {
        for (std::size_t cell = 0; cell < source->cellCount(); ++cell) {
            if (source->dtype() != DType::Untyped || !byRow.contains(source->rowOf(cell)))
                byRow[source->rowOf(cell)] = source->array(cell);
        }
    }
    for (const auto& [row, cell] : byRow)
        addCell(cells, places[row], cell, column);
}

} // namespace

std::size_t NestedCells::bytes() const
{
    std::size_t numbers = rows.size() + stringOffsets.size();
    for (const std::vector<std::int32_t>& level : offsets)
        numbers += level.size();
    return sizeof *this + values.size() + 4 * numbers;
}

Buffer packedBits(std::string_view flags)
{
    Buffer bits;
    for (std::size_t first = 0; first < flags.size(); first += 8) {
        unsigned byte = 0;
        for (std::size_t bit = 0; bit < 8 && first + bit < flags.size(); ++bit)
            byte |= (flags[first + bit] != 0 ? 1U : 0U) << bit;
        bits.append(static_cast<char>(byte));
    }
    return bits;
}

TableSchema::TableSchema(const DataSetProfile& profile)
{
    for (std::span rest(profile.columns); !rest.empty();) {
        const auto isOther = [&rest](const ColumnProfile& each) { return each.key.name != rest.front().key.name; };
        const auto count = static_cast<std::size_t>(std::ranges::find_if(rest, isOther) - rest.begin());
        addName(rest.first(count));
        rest = rest.subspan(count);
    }
    absl::flat_hash_set<std::string> taken;
    for (TableColumn& column : m_columns) {
        while (!taken.insert(column.name).second)
            column.name += '_';
    }
}

void TableSchema::addName(std::span<const ColumnProfile> types)
{
    const ColumnProfile& usual = *std::ranges::max_element(types, {}, &ColumnProfile::weight);
    const auto isUntyped = [](const ColumnProfile& each) {
        return each.key.dtype == DType::Untyped && each.present > 0;
    };
    const std::string name = nameText(usual.key.name);
    addType(usual, name, std::ranges::any_of(types, isUntyped));
    const std::size_t values = m_targets.at(usual.key).front();
    m_targets[{usual.key.name, DType::Untyped}] = {values};
    for (const ColumnProfile& other : types) {
        if (&other == &usual || other.key.dtype == DType::Untyped)
            continue;
        const std::string ownName = fmt::format("{}:{}", name, dtypeName(other.key.dtype));
        addType(other, ownName, false);
        m_notes.push_back(fmt::format("\"{}\" has values of two types, so some are written as \"{}\".", name, ownName));
    }
}

void TableSchema::addType(const ColumnProfile& profile, const std::string& name, bool hasUntyped)
{
    const auto add = [&](TableColumn column) {
        m_targets[profile.key].push_back(m_columns.size());
        m_columns.push_back(std::move(column));
    };
    const DType dtype = profile.key.dtype;
    TableColumn values{name, leafTypeOf(dtype), profile.isAllText, 1};
    if (profile.present == 0)
        return add(values);
    if (profile.depths.isConstant() && profile.depths.max <= deepestNesting && !profile.isSparse) {
        const bool isScalar =
            profile.depths.max == 1 && profile.lengths.min == 1 && profile.lengths.max == 1 && !hasUntyped;
        values.depth = (isScalar ? 0 : profile.depths.max) + (kindOf(dtype) == Kind::Complex ? 1 : 0);
        return add(values);
    }
    values.part = TableColumn::Part::Flat;
    add(values);
    add({name + "/shape", DType::Int64, false, 1, TableColumn::Part::Sizes});
    if (profile.isSparse)
        add({name + "/indices", DType::Int64, false, 1, TableColumn::Part::Indices});
    for (std::size_t level = 0; profile.isRagged && level + 1 < profile.depths.max; ++level)
        add({fmt::format("{}/row_splits_{}", name, level), DType::Int64, false, 1, TableColumn::Part::RowSplits,
             level});
    m_notes.push_back(
        fmt::format("\"{0}\" is sparse or varies in rank, so it is written flat, beside \"{0}/shape\".", name));
}

TableRows TableSchema::rowsOf(const Batch& batch) const
{
    TableRows rows;
    std::vector<Row> places;
    for (const RecordOrigin& record : batch.records) {
        places.push_back(rows.count);
        rows.count += record.damaged ? 0 : 1;
    }
    std::map<std::size_t, std::vector<const Column*>> sources;
    for (const auto& column : batch.columns) {
        const auto targets = m_targets.find(column->key());
        if (targets == m_targets.end())
            throw Error("The source has changed while it was being written: \"{}\" is new.", column->name());
        for (const std::size_t target : targets->second)
            sources[target].push_back(column.get());
    }
    for (const auto& [target, own] : sources) {
        const TableColumn& column = m_columns[target];
        NestedCells& cells = rows.columns.emplace_back(NestedCells{.column = target});
        cells.offsets.assign(column.depth, {0});
        addCells(cells, own, places, column);
        const std::size_t values = column.dtype == DType::String ? cells.stringOffsets.size() - 1
                                                                 : cells.values.size() / widthOf(column.dtype);
        if (values != (column.depth == 0 ? cells.rows.size() : static_cast<std::size_t>(cells.offsets.back().back())))
            throw Error("The source has changed while it was being written: \"{}\" has another shape.", column.name);
    }
    return rows;
}

} // namespace tensorscope
