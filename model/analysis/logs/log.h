#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

enum class Logged : std::uint8_t { Number, Histogram, Picture, Audio, Text };

struct Moment {
    std::int64_t step = 0;
    double wallTime = 0;
    double value = 0; ///< Only of a number.
};

/// Where to read what is too large to keep.
struct EventPlace {
    IndexedRecordsPtr records;
    RecordNumber number = 0;

    Record read(Progress& progress) const { return readRecord(*records, number, progress); }
};

/// What one run logged under one tag, in the order of logging.
struct Series {
    std::string tag;
    std::string run;
    Logged kind = Logged::Number;
    std::vector<Moment> moments;    ///< Never empty.
    std::vector<EventPlace> places; ///< One for each moment, unless it is of numbers.
    /// The first moment, and each at which the run went back to an earlier step.
    std::vector<std::size_t> starts;

    std::string column() const;
};

using SeriesPtr = std::shared_ptr<const Series>;

struct LoggedRun {
    std::string name;
    double start = 0; ///< The wall time of its first event.
    Json hyperparameters = Json::object();
};

/// A log by run and tag.
struct Log {
    /// How far a file has been read.
    struct Bookmark {
        File file;
        std::string run;                         ///< Empty until it has an event.
        std::optional<std::uint64_t> lastOffset; ///< Of its last intact record.
    };

    std::vector<LoggedRun> runs;   ///< In natural order.
    std::vector<SeriesPtr> series; ///< In natural order of their tags, then of their runs.
    std::vector<Problem> problems;
    std::vector<Bookmark> bookmarks; ///< None if it is not of whole files.
    std::uint64_t eventsRead = 0;    ///< By the reading that made this.

    /// The position of a run among `runs`, which gives it its colour.
    std::size_t placeOfRun(std::string_view name) const;
    std::vector<std::string> tagsOf(const std::vector<Logged>& kinds) const;
    /// Those of all runs and kinds.
    std::span<const SeriesPtr> seriesOf(std::string_view tag) const;
};

inline bool isLog(const RecordSetInfo& info)
{
    return !info.stepColumn.empty();
}

/// `selected` must be some of the records of `stored`, with their run, step and time.
Log readLog(const IndexedRecordsPtr& stored, const RecordSet& selected, Progress& progress);

/// Given the same source opened anew, it reads only what has been appended since `earlier`. If any file has changed in
/// another way, it reads them all.
Log continueLog(const Log& earlier, const IndexedRecordsPtr& stored, Progress& progress);

} // namespace tensorscope
