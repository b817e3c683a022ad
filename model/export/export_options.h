#pragma once

#include "model/data/dtype.h"
#include "model/data/problem.h"

#include <vector>

namespace tensorscope {

enum class ExportFormat : std::uint8_t {
    Parquet,
    Arrow,
    Csv,
    Tsv,
    JsonLines,
    Npy,
    Npz,
    TfRecord,
    TfRecordGzip,
    Files,
    Safetensors,
    Checkpoint
};

struct ExportFormatTraits {
    ExportFormat format;
    std::string_view name;   ///< For --format.
    std::string_view suffix; ///< Empty where the output is a folder or a prefix.
    std::string_view title;
    bool takesRecords;
    bool takesTensors;
    bool isText;
};

std::span<const ExportFormatTraits> exportFormats();
const ExportFormatTraits& traitsOf(ExportFormat format);
/// The format called `name`, or if that is empty the one that the suffix of `output` gives. Throws Error.
ExportFormat chooseFormat(const std::string& name, const Path& output);

inline bool isColumnar(ExportFormat format)
{
    return format == ExportFormat::Parquet || format == ExportFormat::Arrow;
}

inline bool isRecordFile(ExportFormat format)
{
    return format == ExportFormat::TfRecord || format == ExportFormat::TfRecordGzip;
}

/// One of several outputs among which the records are dealt.
struct SplitShare {
    std::string name;
    double percent = 0;
};

/// "train=80,validation=10,test=10". Throws Error.
std::vector<SplitShare> parseSplits(const std::string& text);
std::string splitsText(const std::vector<SplitShare>& splits);
/// "kept-train.tfrecord.gz"
Path pathOfSplit(const Path& output, const std::string& split);

struct ExportOptions {
    Path output; ///< "-" is standard output.
    ExportFormat format = ExportFormat::JsonLines;
    bool replaces = false;
    bool keepsEarlierParts = false; ///< It may replace its own file, but refuses to remove an earlier export's shards.
    bool skipsDamaged = false;
    bool rawText = false;     ///< Leaves text as it is that a spreadsheet would run.
    bool rawIds = false;      ///< Leaves ids as numbers, though they have names.
    bool forTerminal = false; ///< Escapes control characters.
    std::uint32_t shards = 0;
    std::vector<SplitShare> splits;
    std::string splitKey; ///< Records that agree in this expression go to the same split.
    bool isTrial = false; ///< The types of columns are judged by the selection alone.
    std::optional<DType> floatType;
    std::vector<Path> otherInputs; ///< Beyond those of the data, which it may not replace either.
};

struct ExportReport {
    /// What was left out for damage. Unless that was allowed, nothing has been written.
    std::vector<Problem> problems;
    bool isWritten = false;
    std::uint64_t count = 0; ///< Of records or tensors.
    /// What the format could not hold as it was.
    std::vector<std::string> notes;
    std::uint64_t defusedCells = 0; ///< Those that gained a leading apostrophe.
};

} // namespace tensorscope
