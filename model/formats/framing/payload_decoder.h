#pragma once

#include "model/data/record_set.h"

#include <absl/container/flat_hash_map.h>

namespace tensorscope {

/// The column of records that are not decoded.
inline constexpr std::string_view undecodedColumn = "bytes";

/// Turns payloads into cells. One thread uses it for batch after batch, so it stops allocating once it is warm.
///
/// This base class decodes nothing: each payload is one cell of bytes.
class PayloadDecoder {
public:
    explicit PayloadDecoder(ColumnChoice choice) : m_choice(std::move(choice)) {}
    virtual ~PayloadDecoder() = default;

    void beginBatch();
    /// Throws Damage if the record is not what its format requires; it then has no cells.
    void addRecord(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames);
    /// Whether cells have grown so far past their stored size that the batch should end here.
    bool isFull() const { return m_expandedBytes > maxExpandedBytes; }
    void endBatch(Batch& batch) const;

protected:
    /// Returns false for a payload of another type, which is then kept as bytes.
    virtual bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames);

    bool wants(std::string_view name) const { return m_choice.includes(name); }
    /// Null if the column was not asked for.
    Column* column(std::string_view name, DType dtype);
    /// Adds a cell, in place of any earlier one in that row and column, and keeps its strings alive.
    void add(Row row, std::string_view name, const Array& array);
    void keepAlive(std::shared_ptr<const void> owner) { m_owners.push_back(std::move(owner)); }

private:
    void dropRow(Row row);

    ColumnChoice m_choice;
    std::vector<std::shared_ptr<Column>> m_columns;
    absl::flat_hash_map<std::pair<std::string_view, DType>, Column*> m_byKey;
    std::vector<std::shared_ptr<const void>> m_owners;
    std::size_t m_expandedBytes = 0;
};

using DecoderFactory = std::function<std::unique_ptr<PayloadDecoder>(const ColumnChoice&)>;

/// A factory of decoders whose constructors take the choice of columns and then `arguments`.
template <typename Decoder, typename... Arguments>
DecoderFactory decoderFactory(Arguments... arguments)
{
    return [=](const ColumnChoice& choice) { return std::make_unique<Decoder>(choice, arguments...); };
}

} // namespace tensorscope
