#include "model/formats/framing/payload_decoder.h"

#include "model/data/text.h"

namespace tensorscope {

void PayloadDecoder::beginBatch()
{
    for (const auto& each : m_columns)
        each->clear();
    m_owners.clear();
    m_expandedBytes = 0;
}

void PayloadDecoder::addRecord(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames)
{
    try {
        if (decode(row, origin, frames)) [[likely]]
            return;
    } catch (const Damage&) {
        dropRow(row);
        throw;
    }
    dropRow(row);
    if (Column* bytes = column(undecodedColumn, DType::String))
        bytes->addCell(row, {valuesOf(DType::String, frames.first(1)), {}, nullptr});
}

void PayloadDecoder::endBatch(Batch& batch) const
{
    for (const auto& each : m_columns) {
        if (each->cellCount() > 0)
            batch.columns.push_back(each);
    }
    batch.owners.insert(batch.owners.end(), m_owners.begin(), m_owners.end());
}

bool PayloadDecoder::decode(Row /*row*/, const RecordOrigin& /*origin*/, std::span<const std::string_view> /*frames*/)
{
    return false;
}

Column* PayloadDecoder::column(std::string_view name, DType dtype)
{
    if (const auto found = m_byKey.find(std::pair(name, dtype)); found != m_byKey.end())
        return found->second;
    if (!wants(name))
        return nullptr;
    if (m_columns.size() == maxColumns)
        refuseColumn(name);
    Column* added = m_columns.emplace_back(std::make_shared<Column>(ColumnKey{std::string(name), dtype})).get();
    m_byKey.emplace(std::pair<std::string_view, DType>(added->name(), dtype), added);
    return added;
}

void PayloadDecoder::add(Row row, std::string_view name, const Array& array)
{
    Column* target = column(name, array.dtype());
    if (!target)
        return;
    target->dropRow(row);
    target->addCell(row, array);
    m_expandedBytes += array.values.bytes().size();
    if (!isNumeric(array.dtype()) && array.owner)
        keepAlive(array.owner);
}

void PayloadDecoder::dropRow(Row row)
{
    for (const auto& each : m_columns)
        each->dropRow(row);
}

} // namespace tensorscope
