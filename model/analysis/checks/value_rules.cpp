#include "model/analysis/checks/value_rules.h"

#include "model/analysis/content/content_kind.h"
#include "model/analysis/content/picture.h"
#include "model/analysis/records/decoding.h"
#include "model/data/numbers.h"
#include "model/data/text.h"

#include <cmath>

namespace tensorscope {
namespace {

template <typename T, typename Test>
bool anyItem(Values values, Test test)
{
    bool found = false;
    forEachBlock<T>(values, [&](auto block) { found = found || std::ranges::any_of(block, test); });
    return found;
}

std::optional<Number> statedSize(const Batch& batch, Row row, const std::string& picture, std::string_view side)
{
    for (const std::string& name : sizeColumnNames(picture, side)) {
        if (const std::optional<Array> cell = batch.cell(name, row);
            cell && isInteger(cell->dtype()) && cell->values.size == 1)
            return numberAt(cell->values, 0);
    }
    return std::nullopt;
}

void objectToPicture(std::string_view bytes, const Batch& batch, Row row, const std::string& column,
                     Objections& objections)
{
    const Picture picture = decodePicture(bytes, {16, 16});
    if (picture.isCutShort)
        return objections.addError(row, "image-truncated", column, "a picture that is cut short");
    if (picture.image.isNull())
        return objections.addError(row, "image-undecodable", column,
                                   fmt::format("a picture that does not decode ({})", picture.fault));
    const std::optional<Number> height = statedSize(batch, row, column, "height");
    const std::optional<Number> width = statedSize(batch, row, column, "width");
    if (height && width && (*height != picture.size.height() || *width != picture.size.width())) {
        objections.addError(
            row, "image-size", column,
            fmt::format(
                "a picture whose size is not that of the width and height features (the first is {} x {}, not {} x {})",
                picture.size.width(), picture.size.height(), rounded(*width), rounded(*height)));
    }
}

/// A filter for the ids that `hint` does not know.
std::string unknownIdFilter(const std::string& column, const ColumnHint& hint, bool allowsNone)
{
    const std::string name = filterName(column);
    const std::int64_t first = hint.names ? hint.names->names.begin()->first : 0;
    std::vector<std::string> tests = {allowsNone ? fmt::format("({0} < {1} and {0} != -1)", name, first)
                                                 : fmt::format("{} < {}", name, first)};
    std::int64_t last = hint.names ? first : hint.classCount.value_or(0) - 1;
    static const IdNames none;
    for (const auto& [id, text] : (hint.names ? *hint.names : none).names) {
        if (id - 1 > last)
            tests.push_back(fmt::format("({0} > {1} and {0} < {2})", name, last, id));
        last = id;
    }
    return fmt::format("any({} or {} > {})", fmt::join(tests, " or "), name, last);
}

} // namespace

void objectToNonFinite(const Batch& batch, Objections& objections)
{
    const auto isNotFinite = [](double item) { return !std::isfinite(item); };
    for (const auto& column : batch.columns) {
        if (!isNumeric(column->dtype()) || isInteger(column->dtype()) ||
            !anyItem<double>(column->values(), isNotFinite))
            continue;
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
            const auto object = [&](CheckId id, std::string_view what) {
                objections.add(column->rowOf(cell), id, Finding::Severity::Error, column->name(),
                               [&](Finding& finding) {
                                   finding.message = what;
                                   finding.where = fmt::format("is{}({})", id.name, filterName(column->name()));
                               });
            };
            if (anyItem<double>(column->values(cell), [](double item) { return std::isnan(item); }))
                object("nan", "NaN");
            if (anyItem<double>(column->values(cell), [](double item) { return std::isinf(item); }))
                object("inf", "an infinite value");
        }
    }
}

void objectToPictures(const Batch& batch, Objections& objections)
{
    for (const auto& column : batch.columns) {
        for (std::size_t cell = 0; column->dtype() == DType::String && cell < column->cellCount(); ++cell) {
            for (const std::string_view bytes : column->values(cell).strings()) {
                if (mediaContent(bytes).kind == Content::Kind::Picture)
                    objectToPicture(bytes, batch, column->rowOf(cell), column->name(), objections);
            }
        }
    }
}

void objectToBoxes(const BoxColumns& columns, const Batch& batch, Objections& objections)
{
    constexpr double slack = 1e-5; // Dividing by the picture's size rounds.
    const std::string& first = columns.coordinates.front();
    const std::string name =
        columns.coordinates.size() > 1 && first.ends_with("/ymin") ? first.substr(0, first.size() - 5) : first;
    for (Row row = 0; row < batch.size(); ++row) {
        const RecordBoxes found =
            readBoxes(columns, [&](std::string_view column) { return batch.cell(column, row); }, {});
        if (found.areListsUneven)
            objections.addError(row, "lists-uneven", name, "lists of boxes and classes that differ in length");
        for (const BoundingBox& box : found.boxes) {
            const double low = std::min({box.left, box.top, box.right, box.bottom});
            const double high = std::max({box.left, box.top, box.right, box.bottom});
            if (std::isunordered(box.left, box.top) || std::isunordered(box.right, box.bottom)) {
                objections.addError(row, "box-nan", name, "a box with a NaN coordinate");
                continue;
            }
            if (box.left > box.right || box.top > box.bottom)
                objections.addError(row, "box-inverted", name, "an inverted box, whose minimum is past its maximum");
            else if (box.left == box.right || box.top == box.bottom)
                objections.addError(row, "box-empty", name, "a box without area");
            if (low < -slack || (!columns.inPixels && high > 1 + slack))
                objections.addError(row, "box-outside", name, "a box that reaches outside the picture");
        }
    }
}

void objectToUnknownIds(const ColumnHints& hints, const Batch& batch, Objections& objections)
{
    for (const auto& column : batch.columns) {
        const auto found = hints.find(column->name());
        if (found == hints.end() || !isInteger(column->dtype()) || !(found->second.names || found->second.classCount))
            continue;
        const ColumnHint& hint = found->second;
        const bool areTokens = hint.names && hint.names->use == IdNames::Use::Vocabulary;
        const std::int64_t first = hint.names ? hint.names->names.begin()->first : 0;
        const std::int64_t last = hint.names ? hint.names->names.rbegin()->first : hint.classCount.value_or(0) - 1;
        const bool hasGaps = hint.names && static_cast<std::uint64_t>(last) - first + 1 != hint.names->names.size();
        const bool allowsNone = !areTokens && first == 0; // TFDS writes -1 for "no label".
        const auto isUnknown = [&](std::int64_t id) {
            return !(allowsNone && id == -1) && (id < first || id > last || (hasGaps && !hint.names->find(id)));
        };
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
            if (!anyItem<std::int64_t>(column->values(cell), isUnknown))
                continue;
            objections.add(column->rowOf(cell), areTokens ? CheckId("token-unknown") : CheckId("label-unknown"),
                           Finding::Severity::Error, column->name(), [&](Finding& finding) {
                               finding.message =
                                   fmt::format("{} outside the known {}, {} to {}", areTokens ? "an id" : "a label",
                                               areTokens ? "vocabulary" : "classes", first, last);
                               finding.where = unknownIdFilter(column->name(), hint, allowsNone);
                           });
        }
    }
}

void objectToSchemaViolations(const ParserSchema& schema, const Batch& batch, Objections& objections)
{
    std::map<std::string_view, std::vector<const Column*>> byName;
    for (const auto& column : batch.columns)
        byName[column->name()].push_back(column.get());
    for (const auto& entry : schema.features) {
        const std::string& name = entry.first;
        const FeatureSpec& spec = entry.second;
        const auto object = [&](Row row, CheckId id, const auto& message, std::string_view filter) {
            objections.add(row, id, Finding::Severity::Error, name, [&](Finding& finding) {
                finding.message = message();
                finding.where = fmt::format(fmt::runtime(filter), filterName(name), dtypeName(spec.dtype),
                                            itemCount(spec.fixedShape.value_or(Shape())));
            });
        };
        std::vector<bool> isGiven(batch.size());
        for (const Column* column : byName[name]) {
            for (std::size_t cell = 0; column->dtype() != DType::Untyped && cell < column->cellCount(); ++cell) {
                const Row row = column->rowOf(cell);
                isGiven[row] = true;
                if (column->dtype() != spec.dtype) {
                    object(
                        row, "schema-type",
                        [&] {
                            return fmt::format("another type (the first has {}) than the {} that the parser expects",
                                               dtypeName(column->dtype()), dtypeName(spec.dtype));
                        },
                        R"(not missing({0}) and not dtype({0}) in ("{1}", "untyped"))");
                } else if (spec.fixedShape && column->values(cell).size != itemCount(*spec.fixedShape)) {
                    object(
                        row, "schema-length",
                        [&] {
                            return fmt::format(
                                "a number of values (the first has {}) that does not fill the parser's shape {}",
                                column->values(cell).size, shapeText(*spec.fixedShape));
                        },
                        R"(dtype({0}) == "{1}" and len({0}) != {2})");
                }
            }
        }
        for (Row row = 0; spec.fixedShape && !spec.fallback && row < batch.size(); ++row) {
            if (!isGiven[row] && !batch.records[row].damaged)
                object(
                    row, "schema-missing", [] { return "no value, where the parser requires one and has no default"; },
                    R"(missing({0}) or dtype({0}) == "untyped")");
        }
    }
}

} // namespace tensorscope
