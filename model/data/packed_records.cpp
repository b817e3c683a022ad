#include "model/data/packed_records.h"

namespace tensorscope {
namespace {

/// Seven bits to a byte, as most counts are small.
void packCount(Buffer& out, std::uint64_t count)
{
    for (; count >= 0x80; count >>= 7)
        out.append(static_cast<char>(count | 0x80));
    out.append(static_cast<char>(count));
}

void packBytes(Buffer& out, std::string_view bytes)
{
    packCount(out, bytes.size());
    out.append(bytes);
}

void packSizes(Buffer& out, std::span<const std::int64_t> sizes)
{
    packCount(out, sizes.size());
    for (const std::int64_t size : sizes)
        packCount(out, static_cast<std::uint64_t>(size));
}

void packLayout(Buffer& out, const Layout& layout)
{
    packSizes(out, layout.shape);
    packCount(out, layout.splits.size());
    for (const std::vector<std::int64_t>& splits : layout.splits)
        packSizes(out, splits);
    packCount(out, layout.sparse ? 1 : 0);
    if (layout.sparse) {
        packSizes(out, layout.sparse->indices);
        packSizes(out, layout.sparse->denseShape);
    }
}

/// Most strings lie within their record's payload, and are not stored twice.
void packString(Buffer& out, std::string_view string, std::string_view payload)
{
    const bool isInPayload =
        std::less_equal()(payload.begin(), string.begin()) && std::less_equal()(string.end(), payload.end());
    packCount(out, isInPayload ? string.begin() - payload.begin() + 1 : 0);
    if (isInPayload)
        packCount(out, string.size());
    else
        packBytes(out, string);
}

void packCell(Buffer& out, const Column& column, std::size_t cell, std::string_view payload)
{
    const Values values = column.values(cell);
    packCount(out, 2 * values.size + (column.isFlat() ? 0 : 1));
    if (!isNumeric(values.dtype)) {
        for (const std::string_view string : values.strings())
            packString(out, string, payload);
    } else {
        out.append(values.bytes());
    }
    if (!column.isFlat())
        packLayout(out, column.layout(cell));
}

/// The opposite of each of those.
class Unpacker {
public:
    explicit Unpacker(std::string_view packed) : m_rest(packed) {}

    bool isAtEnd() const { return m_rest.empty(); }

    std::uint64_t count()
    {
        std::uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            const auto byte = static_cast<std::uint8_t>(bytes(1).front());
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80)
                return value;
        }
    }

    std::string_view bytes(std::size_t size)
    {
        const std::string_view taken(m_rest.data(), size);
        m_rest.remove_prefix(size);
        return taken;
    }

    void addCell(Column& column, Row row, std::string_view payload)
    {
        const std::uint64_t form = count();
        const std::uint64_t items = form / 2;
        if (!isNumeric(column.dtype())) {
            for (std::uint64_t i = 0; i < items; ++i)
                column.items().append(bytesOf(string(payload)));
        } else {
            column.items().append(bytes(items * widthOf(column.dtype())));
        }
        if (form % 2 == 0)
            column.endCell(row);
        else
            column.addCell(row, {{column.dtype()}, layout(), nullptr});
    }

private:
    std::string_view string(std::string_view payload)
    {
        const std::uint64_t place = count();
        const std::uint64_t size = count();
        return place == 0 ? bytes(size) : payload.substr(place - 1, size);
    }

    template <typename Sizes>
    Sizes sizes()
    {
        Sizes all(count());
        for (std::int64_t& size : all)
            size = static_cast<std::int64_t>(count());
        return all;
    }

    Layout layout()
    {
        Layout unpacked{.shape = sizes<Shape>()};
        unpacked.splits.resize(count());
        for (std::vector<std::int64_t>& splits : unpacked.splits)
            splits = sizes<std::vector<std::int64_t>>();
        if (count() == 1)
            unpacked.sparse =
                std::make_shared<SparseIndex>(SparseIndex{sizes<std::vector<std::int64_t>>(), sizes<Shape>()});
        return unpacked;
    }

    std::string_view m_rest;
};

} // namespace

void RecordPacker::pack(const Batch& batch, const std::function<void(Row, std::string_view)>& take)
{
    std::vector<const Column*> columns;
    std::vector<std::uint64_t> numbers;
    for (const auto& column : batch.columns) {
        columns.push_back(column.get());
        numbers.push_back(numberOf(column->key()));
    }
    const RowIndex rows(columns, batch.size());
    Buffer out;
    for (Row row = 0; row < batch.size(); ++row) {
        const RecordOrigin& record = batch.records[row];
        if (record.damaged)
            continue;
        out.clear();
        packCount(out, record.number);
        packCount(out, record.offset);
        packBytes(out, record.payload);
        packCount(out, record.file);
        packCount(out, record.isAltered ? 1 : 0);
        packCount(out, rows[row].size());
        for (const auto& [column, cell] : rows[row]) {
            packCount(out, numbers[column]);
            packCell(out, *columns[column], cell, record.payload);
        }
        take(row, out.view());
    }
}

Batch RecordPacker::unpack(const std::shared_ptr<const Buffer>& packed) const
{
    Batch batch{.owners = {packed}};
    absl::flat_hash_map<std::uint64_t, std::shared_ptr<Column>> columns;
    for (Unpacker in(packed->view()); !in.isAtEnd();) {
        const Row row = batch.size();
        const RecordOrigin& record =
            batch.records.emplace_back(RecordOrigin{in.count(), in.count(), in.bytes(in.count()),
                                                    static_cast<std::uint32_t>(in.count()), false, in.count() == 1});
        for (std::uint64_t cells = in.count(); cells > 0; --cells) {
            const std::uint64_t number = in.count();
            std::shared_ptr<Column>& column = columns[number];
            if (!column) {
                column = std::make_shared<Column>(keyOf(number));
                batch.columns.push_back(column);
            }
            in.addCell(*column, row, record.payload);
        }
    }
    return batch;
}

std::uint64_t RecordPacker::numberOf(const ColumnKey& key)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, isNew] = m_numbers.try_emplace(key, m_keys.size());
    if (isNew)
        m_keys.push_back(key);
    return entry->second;
}

ColumnKey RecordPacker::keyOf(std::uint64_t number) const
{
    const std::scoped_lock lock(m_mutex);
    return m_keys[number];
}

} // namespace tensorscope
