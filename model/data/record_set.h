#pragma once

#include "model/data/batch.h"
#include "model/data/decoding.h"
#include "model/data/json.h"
#include "model/io/byte_stream.h"
#include "model/io/progress.h"

#include <absl/container/btree_map.h>

#include <functional>
#include <limits>
#include <map>
#include <set>

namespace tensorscope {

class RowSet;
class TokenSpelling;

/// Names for the ids in a column: classes, or the tokens of a vocabulary.
struct IdNames {
    enum class Use : std::uint8_t { Labels, Vocabulary };

    absl::btree_map<std::int64_t, std::string> names;
    Use use = Use::Labels;
    std::shared_ptr<const TokenSpelling> spelling; ///< Set for a vocabulary.
    std::string warning;                           ///< Where the file could also have been read in another way.

    const std::string* find(std::int64_t id) const
    {
        const auto found = names.find(id);
        return found == names.end() ? nullptr : &found->second;
    }
};

/// What the four numbers of a box mean.
struct BoxFormat {
    enum class Order : std::uint8_t { YXYX, XYXY, XYWH };
    enum class Units : std::uint8_t { Fractions, Pixels };

    /// Either is unset until metadata, the user or the values have settled it.
    std::optional<Order> order;
    std::optional<Units> units;

    bool operator==(const BoxFormat&) const = default;
};

/// What is known about a column from outside its records. It changes how values are shown, never what they are.
struct ColumnHint {
    std::shared_ptr<const IdNames> names;
    std::optional<std::int64_t> classCount; ///< Where classes are counted but have no names.
    std::optional<BoxFormat> box;           ///< Set where the values are boxes, in groups of four.
    std::optional<Shape> shape;             ///< What a parser would give the values.
    std::optional<Array> fallback;          ///< What a parser would give where the column is absent.
    bool isTime = false;                    ///< Its numbers are shown as dates.
    bool isRaster = false;                  ///< Its first two axes are a height and a width.
    bool isSequence = false;                ///< Its first axis is one of steps.
    std::size_t stepWidth = 0;              ///< Where a flat list has steps: how many numbers each has in most records.
    std::string stepLengths;                ///< Where steps are lists of their own: the column that has their lengths.
};

using ColumnHints = std::map<std::string, ColumnHint, std::less<>>;

/// Null if there is none.
const ColumnHint* hintFor(const ColumnHints& hints, std::string_view column);
/// A cell in the shape that its hint gives it, if that fits.
Array withHint(Array cell, const ColumnHint* hint);
/// The names of a column's ids, be they classes or tokens, or null.
const IdNames* namesOf(const ColumnHints& hints, std::string_view column);
/// The tokens of a column's ids, or null.
const IdNames* vocabularyOf(const ColumnHints& hints, std::string_view column);
/// The names of a column's classes, or null.
const IdNames* labelsOf(const ColumnHints& hints, std::string_view column);

struct RecordFile {
    File file;
    Codec codec = Codec::None;
};

class IndexedRecordSet;

/// What is known of a data set as soon as it is opened.
struct RecordSetInfo {
    std::string format;
    std::string payload; ///< The kind of thing that a record is.
    std::vector<RecordFile> files;
    std::vector<Path> otherInputs; ///< Metadata files, which no export may replace either.
    Json metadata = Json::object();
    std::vector<std::string> warnings;
    std::vector<Problem> problems; ///< Such as a missing shard.
    ColumnHints hints;
    /// How metadata says that the stored lists are to be read.
    std::vector<Decoding> describedDecodings;
    /// Of a selection: a filter for its records. Empty if it has them all.
    std::string selectedBy;

    bool hasChecksums = true;
    /// Whether a record's payload is the whole record, so that copying it to another file makes sense.
    bool payloadStandsAlone = true;
    std::vector<std::string> assignedColumns; ///< In which a record may differ from its payload.
    /// The order of the columns, where the format gives one.
    std::vector<std::string> columnOrder;
    bool hasChosenColumns = false; ///< Those of `columnOrder`, and no others.
    /// Whether cells with row splits are the feature lists of a SequenceExample, or are written as such.
    bool hasFeatureLists = false;
    /// The columns that have a value for each step, or the groups that they are in. None to go by the conventions.
    std::vector<std::string> stepColumns;
    bool areStepsInTime = true; ///< As those of an episode are, and the objects of a picture are not.

    /// Set where a whole record prints as protobuf's JSON. Gives nothing for a payload of another type.
    std::function<std::optional<Json>(std::string_view)> messageJson;
    /// Python that loads the data, where no parser configuration applies.
    std::string pythonLoader;
    /// Where tf.data cannot read the files itself: lines of a function that make `records` of `files`.
    std::string pythonReader;
    /// Set where records are moments of training runs: the columns that give the step and the run.
    std::string stepColumn;
    std::string runColumn;
    bool hasSeveralRuns = false;
    /// Set where files only ever grow by whole records: opens what lies past an offset in each of `files`.
    std::function<std::shared_ptr<const IndexedRecordSet>(std::span<const std::uint64_t>, const Progress&)> openRest;

    std::vector<Path> inputs() const;
    std::uint64_t storedBytes() const;
};

/// How far records have been found.
struct IndexState {
    std::uint64_t records = 0; ///< Those before this number can be read.
    bool complete = false;
    std::vector<std::optional<std::uint64_t>> recordsByFile;
};

struct RecordRange {
    static constexpr RecordNumber noEnd = std::numeric_limits<RecordNumber>::max();

    RecordNumber first = 0;
    RecordNumber end = noEnd;

    bool operator==(const RecordRange&) const = default;
};

/// The columns to decode, by name.
class ColumnChoice {
public:
    static ColumnChoice all() { return {}; }
    static ColumnChoice only(const std::vector<std::string>& names);

    bool isAll() const { return !m_names; }
    bool isNone() const { return m_names && m_names->empty(); }
    bool includes(std::string_view name) const { return !m_names || m_names->contains(name); }
    ColumnChoice with(const std::vector<std::string>& names) const;
    /// Takes the other columns out of a batch.
    void applyTo(Batch& batch) const;

private:
    std::optional<std::set<std::string, std::less<>>> m_names;
};

enum class ScanOrder : std::uint8_t {
    Any,    ///< Neither the order of batches nor records' numbers matter: compressed shards then scan side by side.
    Stored, ///< By rising numbers.
    Shown,  ///< That of a sorted view, which costs a sort. It is the stored order of any other.
};

struct ScanRequest {
    ColumnChoice columns;
    RecordRange range;
    ScanOrder order = ScanOrder::Stored;
};

struct ScanReport {
    std::uint64_t intact = 0; ///< Records that were delivered whole.
    std::uint64_t damaged = 0;
    std::vector<Problem> problems;
    /// It came upon damage that casts doubt on records which it had already delivered. Another scan leaves those out.
    bool isProvisional = false;
};

/// What is left of the work on a batch once the batch is gone. These run one at a time, in the order of the batches.
/// Returning false ends the scan.
using InOrder = std::function<bool()>;
/// Runs on all cores at once, and must not start parallel work of its own. May return an empty InOrder.
using BatchWork = std::function<InOrder(const Batch&)>;

/// Numbered records with named columns, which can be gone through. Every method may be called from any thread, at the
/// same time.
///
/// Damage never throws: it takes a record number and is reported. A file that cannot be read throws Error.
class RecordSet {
public:
    virtual ~RecordSet() = default;

    virtual const RecordSetInfo& info() const = 0;
    /// Delivers a range of records on all cores. It needs no index, and checks every checksum.
    virtual ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const = 0;
};

/// All the records of a source, which can also be read by number. No selection is one.
class IndexedRecordSet : public RecordSet {
public:
    virtual IndexState indexState() const = 0;
    /// Finds every record, checking the framing only. Rows become readable as it goes, and as any scan does.
    virtual ScanReport buildIndex(Progress& progress) const = 0;

    /// Delivers the records with these rising numbers, on the calling thread. They must have been indexed.
    virtual void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
                      const std::function<void(const Batch&)>& visit, Progress& progress) const = 0;
};

using RecordSetPtr = std::shared_ptr<const RecordSet>;
using IndexedRecordsPtr = std::shared_ptr<const IndexedRecordSet>;

/// Checks every record without keeping any of it.
ScanReport checkAllRecords(const RecordSet& records, Progress& progress);

/// Throws Error if there is no such record.
Record readRecord(const IndexedRecordSet& records, RecordNumber number, Progress& progress);

/// Those of all that a scan delivers whole.
RowSet intactNumbersOf(const RecordSet& records, Progress& progress);

} // namespace tensorscope
