#include "model/formats/framing/frame.h"

#include "model/io/checksum.h"

namespace tensorscope {

std::span<const std::string_view> Chunk::framesOf(Row row) const
{
    if (frames.empty())
        return {&batch.records[row].payload, 1};
    const std::size_t perRecord = frames.size() / batch.size();
    return std::span(frames).subspan(row * perRecord, perRecord);
}

void Chunk::markDamaged(Row row, const Path& file, std::string cause)
{
    RecordOrigin& record = batch.records[row];
    record.damaged = true;
    record.payload = {};
    batch.problems.push_back({file, record.offset, record.number, std::nullopt, std::move(cause)});
}

void Chunk::addToNumbers(RecordNumber base)
{
    for (RecordOrigin& record : batch.records)
        record.number += base;
    for (Problem& problem : batch.problems) {
        if (problem.record)
            *problem.record += base;
    }
}

void Chunk::keepOnly(RecordNumber first, RecordNumber end)
{
    std::vector<RecordOrigin>& records = batch.records;
    const auto from = std::ranges::lower_bound(records, first, {}, &RecordOrigin::number) - records.begin();
    const auto to =
        std::ranges::lower_bound(records, std::max(first, end), {}, &RecordOrigin::number) - records.begin();
    if (to - from == std::ssize(records))
        return;
    const auto perRecord = std::ssize(frames) / std::ssize(records);
    frames = std::vector(frames.begin() + from * perRecord, frames.begin() + to * perRecord);
    const bool keepsLast = to == std::ssize(records) && from < to;
    records = std::vector(records.begin() + from, records.begin() + to);
    std::erase_if(batch.problems, [&](const Problem& problem) {
        return problem.record ? *problem.record < first || *problem.record >= end : !keepsLast;
    });
}

bool isFrameHeader(const char* bytes)
{
    return maskedCrc({bytes, sizeof(std::uint64_t)}) == load<std::uint32_t>(bytes + sizeof(std::uint64_t));
}

bool payloadIsIntact(std::string_view payload)
{
    return maskedCrc(payload) == load<std::uint32_t>(payload.data() + payload.size());
}

void appendFrame(Buffer& out, std::string_view payload)
{
    const std::uint64_t length = payload.size();
    out.append(bytesOf(length));
    out.append(bytesOf(maskedCrc(bytesOf(length))));
    out.append(payload);
    out.append(bytesOf(maskedCrc(payload)));
}

} // namespace tensorscope
