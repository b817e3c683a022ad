#include "model/analysis/logs/log.h"

#include "model/analysis/logs/log_entries.h"
#include "model/data/log_columns.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/io/path.h"
#include <absl/container/flat_hash_map.h>

namespace tensorscope {
namespace {

/// What one batch adds to a log.
struct LogPiece {
    struct Stretch { // Of one file.
        std::uint32_t file;
        std::string run;
        double start;
        std::uint64_t lastOffset;
    };

    std::vector<Stretch> stretches;
    std::vector<Series> series;
    std::vector<std::tuple<std::string, std::string, Json>> hyperparameters; ///< Run, name and value.
    std::uint64_t events = 0;
};

Json hyperparameterJson(Values values)
{
    if (values.dtype == DType::String)
        return nameText(values.strings().front());
    const Number number = numberAt(values, 0);
    if (values.dtype == DType::Bool)
        return number != 0;
    if (number == number.floor() && number.abs() < 0x1p53)
        return static_cast<std::int64_t>(number);
    return notation::numberJson(number, DType::Float64);
}

class LogReader {
public:
    /// With bookmarks in `log`, each file of `records` must start at its own.
    LogReader(Log log, IndexedRecordsPtr records) : m_log(std::move(log)), m_records(std::move(records))
    {
        for (const Log::Bookmark& bookmark : m_log.bookmarks)
            m_resumedAt.push_back(bookmark.lastOffset);
        for (LoggedRun& run : m_log.runs)
            m_runs.emplace(run.name, run);
        for (const SeriesPtr& series : m_log.series)
            m_series[{series->tag, series->run, series->kind}].earlier = series;
        m_log.eventsRead = 0;
    }

    Log read(const RecordSet& selected, Progress& progress)
    {
        const auto work = [this](const Batch& batch) {
            return [this, piece = std::make_shared<LogPiece>(pieceOf(batch))] {
                append(*piece);
                return true;
            };
        };
        std::ranges::copy(selected.scan({}, work, progress).problems, std::back_inserter(m_log.problems));
        dropRepeats(m_log.problems);

        m_log.runs.clear();
        for (auto& [name, run] : m_runs)
            m_log.runs.push_back(std::move(run));
        std::ranges::sort(m_log.runs, naturalLess, &LoggedRun::name);
        m_log.series.clear();
        for (auto& [key, entry] : m_series)
            m_log.series.push_back(entry.grown ? entry.grown : entry.earlier);
        std::ranges::sort(m_log.series, [](const SeriesPtr& a, const SeriesPtr& b) {
            if (a->tag != b->tag)
                return naturalLess(a->tag, b->tag);
            return a->run == b->run ? a->kind < b->kind : naturalLess(a->run, b->run);
        });
        return std::move(m_log);
    }

private:
    /// A series that gains nothing stays shared with the earlier log.
    struct Entry {
        SeriesPtr earlier;
        std::shared_ptr<Series> grown;
    };

    bool isNew(const RecordOrigin& record) const { return record.offset > 0 || !m_resumedAt[record.file]; }

    LogPiece pieceOf(const Batch& batch) const
    {
        LogPiece piece;
        const EventHeads heads(m_records->info(), batch);
        for (Row row = 0; row < batch.size(); ++row) {
            const RecordOrigin& record = batch.records[row];
            if (!heads.has(row))
                continue;
            if (piece.stretches.empty() || piece.stretches.back().file != record.file)
                piece.stretches.push_back({record.file, std::string(heads.run(row)), heads.moment(row).wallTime});
            piece.stretches.back().lastOffset = record.offset;
            piece.events += isNew(record) ? 1 : 0;
        }
        for (const auto& column : batch.columns) {
            if (const std::optional<std::string_view> tag = tagOf(*column))
                addSeries(batch, heads, *column, *tag, piece);
            if (!column->name().starts_with(hyperparameterPrefix))
                continue;
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                if (heads.has(column->rowOf(cell)))
                    piece.hyperparameters.emplace_back(heads.run(column->rowOf(cell)),
                                                       nameText(column->name().substr(hyperparameterPrefix.size())),
                                                       hyperparameterJson(column->values(cell)));
            }
        }
        return piece;
    }

    void addSeries(const Batch& batch, const EventHeads& heads, const Column& column, std::string_view tag,
                   LogPiece& piece) const
    {
        Series* series = nullptr;
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
            const Row row = column.rowOf(cell);
            const std::optional<Logged> kind = loggedKindOf(column, cell);
            if (!kind || !heads.has(row) || !isNew(batch.records[row]))
                continue;
            if (!series || series->kind != kind || series->run != heads.run(row))
                series = &piece.series.emplace_back(Series{std::string(tag), std::string(heads.run(row)), *kind});
            series->moments.push_back(heads.moment(row));
            if (kind == Logged::Number)
                series->moments.back().value = static_cast<double>(numberAt(column.values(cell), 0));
            else
                series->places.push_back({m_records, batch.records[row].number});
        }
    }

    void append(const LogPiece& piece)
    {
        m_log.eventsRead += piece.events;
        for (const LogPiece::Stretch& stretch : piece.stretches) {
            LoggedRun& run = m_runs.try_emplace(stretch.run, LoggedRun{stretch.run, stretch.start}).first->second;
            run.start = std::min(run.start, stretch.start);
            m_log.bookmarks[stretch.file].run = stretch.run;
            m_log.bookmarks[stretch.file].lastOffset = m_resumedAt[stretch.file].value_or(0) + stretch.lastOffset;
        }
        for (const auto& [run, name, value] : piece.hyperparameters)
            m_runs.at(run).hyperparameters[name] = value;
        for (const Series& added : piece.series) {
            Entry& entry = m_series[{added.tag, added.run, added.kind}];
            if (!entry.grown)
                entry.grown =
                    std::make_shared<Series>(entry.earlier ? *entry.earlier : Series{added.tag, added.run, added.kind});
            Series& series = *entry.grown;
            for (const Moment& moment : added.moments) {
                if (series.moments.empty() || moment.step < series.moments.back().step)
                    series.starts.push_back(series.moments.size());
                series.moments.push_back(moment);
            }
            std::ranges::copy(added.places, std::back_inserter(series.places));
        }
    }

    Log m_log;
    IndexedRecordsPtr m_records;
    std::vector<std::optional<std::uint64_t>> m_resumedAt;
    std::map<std::string, LoggedRun> m_runs;
    absl::flat_hash_map<std::tuple<std::string, std::string, Logged>, Entry> m_series;
};

std::vector<Log::Bookmark> blankBookmarks(const RecordSetInfo& info)
{
    std::vector<Log::Bookmark> bookmarks;
    bookmarks.reserve(info.files.size());
    for (const RecordFile& each : info.files)
        bookmarks.push_back({each.file});
    return bookmarks;
}

/// Those of `earlier`, for the files as they are now. Nothing unless each is still there, and has at most grown.
std::optional<std::vector<Log::Bookmark>> movedBookmarks(const Log& earlier, const RecordSetInfo& now,
                                                         const Progress& progress)
{
    std::vector<Log::Bookmark> bookmarks = blankBookmarks(now);
    std::map<Path, Log::Bookmark*> byPath;
    for (Log::Bookmark& bookmark : bookmarks)
        byPath[bookmark.file.path()] = &bookmark;
    for (const Log::Bookmark& old : earlier.bookmarks) {
        const FileChange change = old.file.change(progress);
        const auto found = byPath.find(old.file.path());
        if (found == byPath.end() || (change != FileChange::None && change != FileChange::Grown))
            return std::nullopt;
        found->second->run = old.run;
        found->second->lastOffset = old.lastOffset;
    }
    return bookmarks;
}

} // namespace

std::string Series::column() const
{
    return std::string(tagPrefix) + tag;
}

std::size_t Log::placeOfRun(std::string_view name) const
{
    return std::ranges::lower_bound(runs, name, naturalLess, &LoggedRun::name) - runs.begin();
}

std::vector<std::string> Log::tagsOf(const std::vector<Logged>& kinds) const
{
    std::vector<std::string> tags;
    for (const SeriesPtr& each : series) {
        if (std::ranges::count(kinds, each->kind) > 0 && (tags.empty() || tags.back() != each->tag))
            tags.push_back(each->tag);
    }
    return tags;
}

std::span<const SeriesPtr> Log::seriesOf(std::string_view tag) const
{
    return std::ranges::equal_range(series, tag, naturalLess,
                                    [](const SeriesPtr& each) -> std::string_view { return each->tag; });
}

Log readLog(const IndexedRecordsPtr& stored, const RecordSet& selected, Progress& progress)
{
    Log log = LogReader({.bookmarks = blankBookmarks(stored->info())}, stored).read(selected, progress);
    if (!selected.info().selectedBy.empty() || selected.info().hasChosenColumns)
        log.bookmarks.clear();
    return log;
}

Log continueLog(const Log& earlier, const IndexedRecordsPtr& stored, Progress& progress)
{
    const RecordSetInfo& info = stored->info();
    const std::optional<std::vector<Log::Bookmark>> bookmarks = movedBookmarks(earlier, info, progress);
    if (!bookmarks || earlier.bookmarks.empty() || !info.openRest)
        return readLog(stored, *stored, progress);

    std::vector<std::uint64_t> offsets;
    for (const Log::Bookmark& bookmark : *bookmarks)
        offsets.push_back(bookmark.lastOffset.value_or(0));
    const IndexedRecordsPtr rest = info.openRest(offsets, progress);
    Log resumed = earlier;
    resumed.bookmarks = *bookmarks;
    Log log = LogReader(std::move(resumed), rest).read(*rest, progress);
    // A run in a new place can change what the others are called.
    const auto keepsItsName = [](const Log::Bookmark& before, const Log::Bookmark& after) {
        return before.run.empty() || before.run == after.run;
    };
    return std::ranges::equal(*bookmarks, log.bookmarks, keepsItsName) ? log : readLog(stored, *stored, progress);
}

} // namespace tensorscope
