#include "model/analysis/checks/picture_rules.h"

#include "model/analysis/content/picture_trial.h"
#include "model/analysis/records/decoding_guesses.h"
#include "model/data/numbers.h"
#include "model/formats/content/content_kind.h"

#include "model/analysis/content/annotations.h"
#include "model/analysis/content/raster.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Outcome = PictureTrial::Outcome;

struct StatedSize {
    std::string widthColumn;
    std::int64_t width;
    std::int64_t height;
};

std::optional<StatedSize> statedSize(const Batch& batch, Row row, const std::string& picture)
{
    const std::vector<std::string> widths = sizeColumnNames(picture, "width");
    const std::vector<std::string> heights = sizeColumnNames(picture, "height");
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const std::optional<std::int64_t> width = soleInteger(batch.cell(widths[i], row).value_or(Array()).values);
        const std::optional<std::int64_t> height = soleInteger(batch.cell(heights[i], row).value_or(Array()).values);
        if (width && height)
            return StatedSize{widths[i], *width, *height};
    }
    return std::nullopt;
}

bool isPicture(std::string_view bytes)
{
    return mediaContent(bytes).kind == Content::Kind::Picture;
}

/// Whether the name says that it goes with another picture.
bool isSecondary(const std::string& column)
{
    static const RE2 pattern("(?i)thumb|preview|mask|segment|depth|crop|small|label|annot|icon", RE2::Latin1);
    return RE2::PartialMatch(column, pattern);
}

/// Of the picture that a record's boxes are on.
std::optional<std::pair<std::int64_t, std::int64_t>> sizeUnderBoxes(const Batch& batch, Row row)
{
    std::optional<std::pair<std::int64_t, std::int64_t>> size;
    for (const auto& column : batch.columns) {
        const std::optional<std::size_t> cell = column->cellOf(row);
        if (column->dtype() != DType::String || !cell || column->values(*cell).size == 0 || isSecondary(column->name()))
            continue;
        const std::string_view bytes = column->values(*cell).strings().front();
        const PictureTrial trial = isPicture(bytes) ? tryPicture(bytes, TrialDepth::Header) : PictureTrial();
        if (trial.width > 0)
            size = std::max(size, std::optional(std::pair(trial.width, trial.height)));
    }
    for (const char* picture : {"image/encoded", "image"}) {
        if (const std::optional<StatedSize> stated = size ? std::nullopt : statedSize(batch, row, picture))
            size.emplace(stated->width, stated->height);
    }
    return size;
}

/// Nothing unless raw pixels are all alike.
std::optional<int> blankLevelOf(const Raster& frame)
{
    const std::string_view bytes = frame.array.values.bytes();
    const std::size_t pixel = frame.areChannelsFirst ? 1 : frame.channels;
    if (bytes.substr(pixel) != bytes.substr(0, bytes.size() - pixel))
        return std::nullopt;
    int sum = 0;
    const std::string_view colours = bytes.substr(0, pixel == 4 ? 3 : pixel);
    for (const unsigned char level : colours)
        sum += level;
    return sum / static_cast<int>(colours.size());
}

bool reachesOutside(const BoundingBox& box, double width, double height, double slack)
{
    return box.lowest() < -slack || std::max(box.left, box.right) > width + slack ||
           std::max(box.top, box.bottom) > height + slack;
}

} // namespace

void PictureRules::Census::merge(const Census& other)
{
    pictures += other.pictures;
    empty += other.empty;
    others += other.others;
    ofStatedSize += other.ofStatedSize;
    ofOtherSize += other.ofOtherSize;
    rejected += other.rejected;
    rawFrames += other.rawFrames;
    blankInColour += other.blankInColour;
    widthColumn = std::max(widthColumn, other.widthColumn);
}

void PictureRules::noteBlank(std::optional<int> level, Row row, const std::string& column, Census& census,
                             Objections& objections)
{
    if (!level || isNamedAsMask(column)) // A picture may well have nothing to mark.
        return;
    const bool isInColour = *level > 8 && *level < 247;
    census.blankInColour += isInColour ? 1 : 0;
    objections.add(row, "image-blank", Finding::Severity::Warning, column, [&](Finding& finding) {
        const std::string_view colour = *level <= 8 ? "black" : "white";
        finding.message = fmt::format("a blank picture (the first is all {})", isInColour ? "one colour" : colour);
    });
}

void PictureRules::checkRawFrames(const Column& column, const ColumnHint* hint, Census& census, Objections& objections)
{
    for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
        for (const Raster& frame : byteFramesOf(column.array(cell), hint)) {
            ++census.rawFrames;
            noteBlank(blankLevelOf(frame), column.rowOf(cell), column.name(), census, objections);
        }
    }
}

void PictureRules::check(const ColumnHints& hints, const Batch& batch, Objections& objections)
{
    for (const auto& column : batch.columns) {
        if (column->dtype() != DType::String && column->dtype() != DType::UInt8)
            continue;
        Census census;
        if (column->dtype() == DType::UInt8)
            checkRawFrames(*column, hintFor(hints, column->name()), census, objections);
        for (std::size_t cell = 0; column->dtype() == DType::String && cell < column->cellCount(); ++cell) {
            for (const std::string_view bytes : column->values(cell).strings()) {
                if (isPicture(bytes))
                    checkPicture(bytes, batch, column->rowOf(cell), column->name(), census, objections);
                else
                    ++(bytes.empty() ? census.empty : census.others);
            }
        }
        const std::scoped_lock lock(m_mutex);
        m_columns[column->name()].merge(census);
    }
}

void PictureRules::checkPicture(std::string_view bytes, const Batch& batch, Row row, const std::string& column,
                                Census& census, Objections& objections)
{
    ++census.pictures;
    const PictureTrial trial = tryPicture(bytes);
    if (trial.outcome == Outcome::CutShort)
        return objections.addError(row, "image-truncated", column, "a picture that is cut short");
    if (trial.outcome != Outcome::Decoded)
        return objections.addError(row, "image-undecodable", column,
                                   fmt::format("a picture that does not decode ({})", faultOf(trial, bytes)));
    noteBlank(trial.width * trial.height > 1 ? trial.blankLevel : std::nullopt, row, column, census, objections);
    if (const std::string kind = kindThatTensorFlowRejects(bytes); !kind.empty()) {
        ++census.rejected;
        objections.addError(row, "image-format", column,
                            fmt::format("a picture of a kind that tf.io.decode_image rejects ({})", kind));
    }
    const std::optional<StatedSize> stated = statedSize(batch, row, column);
    if (!stated || trial.width == 0)
        return;
    census.widthColumn = std::max(census.widthColumn, stated->widthColumn);
    if (stated->width == trial.width && stated->height == trial.height) {
        ++census.ofStatedSize;
        return;
    }
    ++census.ofOtherSize;
    objections.addError(
        row, "image-size", column,
        fmt::format(
            "a picture whose size is not that of the width and height features (the first is {} x {}, not {} x {})",
            trial.width, trial.height, stated->width, stated->height));
}

bool PictureRules::isOfPictures(const std::string& column) const
{
    const auto found = m_columns.find(column);
    if (found == m_columns.end() || found->second.pictures == 0)
        return false;
    return found->second.pictures >= found->second.others || column == "image/encoded";
}

bool PictureRules::hasOtherBytes(const std::string& column) const
{
    return isOfPictures(column) &&
           (m_columns.at(column).others > 0 || (m_columns.at(column).empty > 0 && !mayBeEmpty(column)));
}

bool PictureRules::mayBeEmpty(const std::string& column) const
{
    const Census& census = m_columns.at(column);
    const bool isSeldomEmpty = census.empty <= std::max<std::uint64_t>(1, census.pictures / 19);
    return column != "image/encoded" && (isSecondary(column) || !isSeldomEmpty);
}

bool PictureRules::ownsItsSize(const std::string& column) const
{
    const auto mostlyFits = [](const Census& census) { return census.ofStatedSize > census.ofOtherSize; };
    const Census& own = m_columns.at(column);
    if (mostlyFits(own) || own.widthColumn.starts_with(column))
        return true;
    const auto isRival = [&](const auto& other) {
        return other.first != column && other.second.widthColumn == own.widthColumn && mostlyFits(other.second) &&
               !isSecondary(other.first);
    };
    return !isSecondary(column) && std::ranges::none_of(m_columns, isRival);
}

void PictureRules::withdrawFalseAlarms(FindingsByKey& findings) const
{
    std::erase_if(findings, [this](const auto& entry) {
        const auto& [id, column] = entry.first;
        if (id == "image-blank") { // A column of colours is meant so.
            const Census& census = m_columns.at(column);
            return 2 * census.blankInColour > census.pictures + census.rawFrames;
        }
        return id.starts_with("image-") && (!isOfPictures(column) || (id == "image-size" && !ownsItsSize(column)));
    });
    // A whole column of such a kind is surely read by something else.
    for (auto& [key, finding] : findings) {
        if (finding.id == "image-format" &&
            2 * m_columns.at(finding.column).rejected > m_columns.at(finding.column).pictures)
            finding.severity = Finding::Severity::Warning;
    }
}

void objectToBoxes(const BoxColumns& columns, const Batch& batch, Objections& objections)
{
    constexpr double unknown = std::numeric_limits<double>::infinity();
    const bool inPixels = columns.format.units == BoxFormat::Units::Pixels;
    const double slack = inPixels ? 0.5 : 1e-5; // Scaling a box rounds.
    const std::string name = columns.title();
    for (Row row = 0; row < batch.size(); ++row) {
        const RecordBoxes found =
            readBoxes(columns, [&](std::string_view column) { return batch.cell(column, row); }, {});
        if (found.areListsUneven)
            objections.addError(row, "lists-uneven", name, "lists of boxes and classes that differ in length");
        std::pair<double, double> size(1, 1);
        if (inPixels && !found.boxes.empty()) {
            const auto pixels = sizeUnderBoxes(batch, row);
            size = pixels ? std::pair<double, double>(*pixels) : std::pair(unknown, unknown);
        }
        for (const BoundingBox& box : found.boxes) {
            if (std::isunordered(box.left, box.top) || std::isunordered(box.right, box.bottom)) {
                objections.addError(row, "box-nan", name, "a box with a NaN coordinate");
                continue;
            }
            if (box.left > box.right || box.top > box.bottom)
                objections.addError(row, "box-inverted", name, "an inverted box, whose minimum is past its maximum");
            else if (box.left == box.right || box.top == box.bottom)
                objections.addError(row, "box-empty", name, "a box without area");
            else if (inPixels && box.highest() <= 1 && (box.right - box.left < 1 || box.bottom - box.top < 1))
                objections.addError(row, "box-units", name,
                                    "a box in fractions of the picture, where most are in pixels");
            if (reachesOutside(box, size.first, size.second, slack))
                objections.addError(row, "box-outside", name, "a box that reaches outside the picture");
        }
    }
}

} // namespace tensorscope
