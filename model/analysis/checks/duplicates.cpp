#include "model/analysis/checks/duplicates.h"

#include "model/analysis/records/record_hash.h"

#include <tbb/parallel_sort.h>

namespace tensorscope {

void DuplicateFinder::add(const Batch& batch)
{
    const RecordHashes hashes = hashRecords(batch);
    const std::scoped_lock lock(m_mutex);
    for (Row row = 0; row < batch.size(); ++row) {
        if (!batch.records[row].damaged)
            m_hashes.emplace_back(hashes.byRow[row], batch.records[row].number);
    }
}

DuplicateFinder::Result DuplicateFinder::finish()
{
    tbb::parallel_sort(m_hashes);
    Result result;
    for (std::size_t i = 1; i < m_hashes.size(); ++i) {
        const auto [hash, number] = m_hashes[i];
        if (hash != m_hashes[i - 1].first)
            continue;
        result.copies.add(number);
        if (number < result.firstCopy) {
            result.firstCopy = number;
            result.itsOriginal = m_hashes[i - 1].second;
        }
    }
    return result;
}

RowSet findDuplicates(const RecordSet& records, const std::vector<std::string>& columns, Progress& progress)
{
    DuplicateFinder finder;
    const auto work = [&finder](const Batch& batch) {
        finder.add(batch);
        return InOrder();
    };
    records.scan({.columns = columns.empty() ? ColumnChoice::all() : ColumnChoice::only(columns)}, work, progress);
    return finder.finish().copies;
}

} // namespace tensorscope
