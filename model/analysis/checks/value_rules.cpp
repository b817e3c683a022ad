#include "model/analysis/checks/value_rules.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/numbers.h"
#include "model/data/text.h"

#include "model/analysis/logs/log_entries.h"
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

std::string placeInLog(const RecordSetInfo& info, const Batch& batch, Row row)
{
    if (!isLog(info))
        return {};
    const EventHeads heads(info, batch);
    return heads.has(row) ? fmt::format(" (first at step {} of the run {})", heads.moment(row).step, heads.run(row))
                          : "";
}

/// Losses skip the positions that hold it.
constexpr std::int64_t ignoreIndex = -100;

/// A filter for the ids that `hint` does not know.
std::string unknownIdFilter(const std::string& column, const ColumnHint& hint, bool allowsNone)
{
    const std::string name = filterName(column);
    const std::int64_t first = hint.names ? hint.names->names.begin()->first : 0;
    std::vector<std::string> tests = {
        fmt::format("({0} < {1} and {0} not in ({2}{3}))", name, first, ignoreIndex, allowsNone ? ", -1" : "")};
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

void objectToNonFinite(const RecordSetInfo& info, const Batch& batch, Objections& objections)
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
                                   finding.message = std::string(what) + placeInLog(info, batch, column->rowOf(cell));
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

void objectToUnknownIds(const ColumnHints& hints, const Batch& batch, Objections& objections)
{
    for (const auto& column : batch.columns) {
        const ColumnHint* found = hintFor(hints, column->name());
        if (!found || !isInteger(column->dtype()) || !(found->names || found->classCount))
            continue;
        const ColumnHint& hint = *found;
        const bool areTokens = hint.names && hint.names->use == IdNames::Use::Vocabulary;
        const std::int64_t first = hint.names ? hint.names->names.begin()->first : 0;
        const std::int64_t last = hint.names ? hint.names->names.rbegin()->first : hint.classCount.value_or(0) - 1;
        const bool hasGaps = hint.names && static_cast<std::uint64_t>(last) - first + 1 != hint.names->names.size();
        const bool allowsNone = !areTokens && first == 0; // TFDS writes -1 for "no label".
        const auto isUnknown = [&](std::int64_t id) {
            if (id < first)
                return id != ignoreIndex && !(allowsNone && id == -1);
            return id > last || (hasGaps && !hint.names->find(id));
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
