#include "model/data/row_set.h"

#include <roaring/roaring.hh>

namespace tensorscope {

/// One 32-bit bitmap for each value of the high half. CRoaring's own 64-bit class has no ranges in this version.
struct RowSet::Bitmaps {
    std::vector<Roaring> parts;

    Roaring& partFor(RecordNumber number)
    {
        parts.resize(std::max<std::size_t>(parts.size(), (number >> 32) + 1));
        return parts[number >> 32];
    }
};

RowSet::RowSet() : m_bitmaps(std::make_shared<Bitmaps>()) {}

void RowSet::add(RecordNumber number)
{
    forWriting().partFor(number).add(static_cast<std::uint32_t>(number));
}

void RowSet::add(const RowSet& other)
{
    for (RecordNumber high = 0; high < other.m_bitmaps->parts.size(); ++high)
        forWriting().partFor(high << 32) |= other.m_bitmaps->parts[high];
}

void RowSet::addRange(RecordNumber first, RecordNumber end)
{
    while (first < end) {
        const RecordNumber base = first >> 32 << 32;
        const RecordNumber stop = std::min(end, base + (RecordNumber{1} << 32));
        forWriting().partFor(first).addRange(first - base, stop - base);
        first = stop;
    }
}

RowSet RowSet::detached() const
{
    RowSet copy;
    *copy.m_bitmaps = *m_bitmaps;
    return copy;
}

bool RowSet::contains(RecordNumber number) const
{
    const std::vector<Roaring>& parts = m_bitmaps->parts;
    return number >> 32 < parts.size() && parts[number >> 32].contains(static_cast<std::uint32_t>(number));
}

std::uint64_t RowSet::size() const
{
    std::uint64_t total = 0;
    for (const Roaring& part : m_bitmaps->parts)
        total += part.cardinality();
    return total;
}

RecordNumber RowSet::at(std::uint64_t position) const
{
    RecordNumber base = 0;
    for (const Roaring& part : m_bitmaps->parts) {
        std::uint32_t low = 0;
        if (position >> 32 == 0 && part.select(static_cast<std::uint32_t>(position), &low))
            return base + low;
        position -= part.cardinality();
        base += RecordNumber{1} << 32;
    }
    return base;
}

std::uint64_t RowSet::rank(RecordNumber number) const
{
    const std::vector<Roaring>& parts = m_bitmaps->parts;
    std::uint64_t total = 0;
    for (std::size_t high = 0; high < parts.size() && high <= number >> 32; ++high)
        total += high < number >> 32 ? parts[high].cardinality() : parts[high].rank(static_cast<std::uint32_t>(number));
    return total - (contains(number) ? 1 : 0);
}

void RowSet::forEach(const std::function<void(RecordNumber)>& visit) const
{
    RecordNumber base = 0;
    for (const Roaring& part : m_bitmaps->parts) {
        for (const std::uint32_t low : part)
            visit(base + low);
        base += RecordNumber{1} << 32;
    }
}

std::vector<RecordNumber> RowSet::first(std::size_t count) const
{
    std::vector<RecordNumber> numbers(std::min<std::uint64_t>(count, size()));
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = at(i);
    return numbers;
}

RowSet::Bitmaps& RowSet::forWriting()
{
    if (m_bitmaps.use_count() > 1)
        m_bitmaps = std::make_shared<Bitmaps>(*m_bitmaps);
    return *m_bitmaps;
}

} // namespace tensorscope
