#include "model/analysis/summary/count_table.h"

#include <bit>
#include <utility>

namespace tensorscope {
namespace {

/// An emptier table has fewer collisions to mispredict, for as long as it fits the cache.
std::size_t placesFor(std::size_t keys)
{
    return keys <= 4096 ? 4 * keys : keys + keys / 2;
}

} // namespace

void CountTable::reserve(std::size_t keys)
{
    if (placesFor(keys) <= m_entries.size())
        return;
    const std::vector<Entry> old = std::exchange(m_entries, std::vector<Entry>(std::bit_ceil(placesFor(keys))));
    m_mask = m_entries.size() - 1;
    for (const Entry& entry : old) {
        if (entry.count > 0)
            m_entries[placeOf(entry.key)] = entry;
    }
}

void CountTable::insert(Entry& place, Entry entry)
{
    place = entry;
    reserve(++m_size);
}

} // namespace tensorscope
