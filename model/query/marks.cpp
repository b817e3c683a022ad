#include "model/query/marks.h"

#include "model/analysis/records/record_hash.h"
#include "model/data/text.h"
#include "model/io/checksum.h"

namespace tensorscope {
namespace {

ColumnChoice columnsOfFingerprint(const RecordSetInfo& info)
{
    return info.payloadStandsAlone ? ColumnChoice::only({}) : ColumnChoice::all();
}

/// Views keep these fingerprints, so they are the same in every release.
std::vector<Mark> marksIn(const Batch& batch, const RecordSetInfo& info, const RowSet* wanted)
{
    const RecordHashes hashes = hashRecords(batch);
    std::vector<Mark> marks;
    for (Row row = 0; row < batch.size(); ++row) {
        const RecordOrigin& record = batch.records[row];
        if (!record.damaged && (!wanted || wanted->contains(record.number)))
            marks.push_back({record.number, info.payloadStandsAlone ? hash64(record.payload) : hashes.byRow[row]});
    }
    return marks;
}

/// Of all records, or of the wanted ones.
void forEachMark(const RecordSet& stored, const RowSet* wanted, Progress& progress,
                 const std::function<void(const Mark&)>& visit)
{
    const auto work = [&](const Batch& batch) {
        return [&visit, marks = marksIn(batch, stored.info(), wanted)] {
            std::ranges::for_each(marks, visit);
            return true;
        };
    };
    const RecordRange range = wanted ? RecordRange{wanted->at(0), wanted->at(wanted->size() - 1) + 1} : RecordRange();
    stored.scan({columnsOfFingerprint(stored.info()), range}, work, progress);
}

void followMoved(const RecordSet& stored, FoundMarks& found, Progress& progress)
{
    struct Copies {
        std::vector<Mark> before;
        std::vector<Mark> now;
    };
    absl::flat_hash_map<std::optional<std::uint64_t>, Copies> byFingerprint;
    for (const Mark& mark : std::exchange(found.lost, {}))
        byFingerprint[mark.fingerprint].before.push_back(mark);
    const RowSet settled = found.records();
    forEachMark(stored, nullptr, progress, [&](const Mark& mark) {
        const auto copies = byFingerprint.find(mark.fingerprint);
        if (copies != byFingerprint.end() && !settled.contains(mark.number) &&
            copies->second.now.size() <= copies->second.before.size())
            copies->second.now.push_back(mark);
    });
    for (const auto& [fingerprint, copies] : byFingerprint) {
        const bool areFound = copies.now.size() == copies.before.size();
        std::ranges::copy(areFound ? copies.now : copies.before,
                          std::back_inserter(areFound ? found.marks : found.lost));
        found.moved += areFound ? copies.now.size() : 0;
    }
    std::ranges::sort(found.lost);
}

} // namespace

RowSet FoundMarks::records() const
{
    RowSet numbers;
    for (const Mark& mark : marks)
        numbers.add(mark.number);
    return numbers;
}

std::string FoundMarks::warning() const
{
    if (lost.empty())
        return moved == 0 ? ""
                          : fmt::format("The files have changed, and {} went to identical records under other numbers.",
                                        counted(moved, "mark"));
    return fmt::format("{} of {} cannot be found in the files as they are now, such as what was record {}.",
                       grouped(lost.size()), counted(lost.size() + marks.size(), "marked record"), lost.front().number);
}

FoundMarks findMarks(const IndexedRecordSet& stored, const std::vector<Mark>& marks, Progress& progress)
{
    FoundMarks found;
    if (marks.empty())
        return found;
    const RowSet wanted = FoundMarks{marks}.records();
    absl::flat_hash_map<RecordNumber, Mark> now;
    const auto note = [&now](const Mark& mark) { now[mark.number] = mark; };
    const bool areFew = wanted.size() <= stored.info().storedBytes() / MiB;
    if (areFew && wanted.at(wanted.size() - 1) < stored.indexState().records)
        std::ranges::for_each(marksFor(stored, wanted.first(wanted.size()), progress), note);
    else
        forEachMark(stored, &wanted, progress, note);
    for (const Mark& mark : marks) {
        const auto there = now.find(mark.number);
        if (there != now.end() && (!mark.fingerprint || there->second == mark))
            found.marks.push_back(there->second);
        else
            found.lost.push_back(mark);
    }
    if (!found.lost.empty())
        followMoved(stored, found, progress);
    std::ranges::sort(found.marks);
    found.marks.erase(std::unique(found.marks.begin(), found.marks.end()), found.marks.end());
    return found;
}

std::vector<Mark> marksFor(const IndexedRecordSet& stored, std::span<const RecordNumber> numbers, Progress& progress)
{
    std::vector<Mark> marks;
    const auto take = [&](const Batch& batch) {
        std::ranges::copy(marksIn(batch, stored.info(), nullptr), std::back_inserter(marks));
    };
    stored.read(numbers, columnsOfFingerprint(stored.info()), take, progress);
    return marks;
}

} // namespace tensorscope
