#include "model/query/record_reading.h"

#include "model/analysis/content/steps.h"
#include "model/analysis/content/token_text.h"
#include "model/analysis/records/decoding.h"
#include "model/data/record_adapter.h"
#include "model/data/timestamps.h"
#include "model/formats/id_names/id_names.h"
#include "model/query/computed_columns.h"
#include "model/query/step_rows.h"

#include <ranges>

namespace tensorscope {
namespace {

Array datesOf(const Array& cell)
{
    std::vector<std::string> texts(cell.values.size);
    for (std::size_t i = 0; i < texts.size(); ++i)
        texts[i] = timestampText(numberAt(cell.values, i));
    Array dates = Array::ofStrings(texts, cell.layout.shape);
    dates.layout = cell.layout;
    return dates;
}

class NamedRecordSet final : public RecordAdapter {
public:
    NamedRecordSet(RecordSetPtr source, std::vector<std::string> columns)
        : RecordAdapter(std::move(source)), m_columns(std::move(columns))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return RecordAdapter::scan(request, [&](const Batch& batch) { return work(named(batch)); }, progress);
    }

private:
    Batch named(Batch batch) const
    {
        for (std::shared_ptr<const Column>& column : batch.columns) {
            if (std::ranges::count(m_columns, column->name()) == 0)
                continue;
            const ColumnHint& hint = info().hints.at(column->name());
            if (!isInteger(column->dtype()) && !(hint.isTime && isFloat(column->dtype())))
                continue;
            auto texts = std::make_shared<Column>(ColumnKey{column->name(), DType::String});
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                const Array text =
                    hint.isTime ? datesOf(column->array(cell)) : namedCell(column->array(cell), *hint.names);
                texts->addCell(column->rowOf(cell), text);
                batch.owners.push_back(text.owner);
            }
            column = std::move(texts);
        }
        return batch;
    }

    std::vector<std::string> m_columns;
};

void addNames(const std::vector<NameFile>& files, IdNames::Use use, RecordSetInfo& info, const Progress& progress)
{
    for (const NameFile& file : files) {
        const std::shared_ptr<const IdNames> names = readIdNames(file.path, use, progress);
        info.hints[file.column].names = names;
        info.otherInputs.push_back(file.path);
        if (!names->warning.empty())
            info.warnings.push_back(names->warning);
    }
}

std::vector<std::string> columnsThatDecodingsName(const View& view)
{
    std::vector<std::string> names;
    for (const Decoding& decoding : view.decodings) {
        names.push_back(decoding.column);
        std::ranges::copy(decoding.sizeColumns(), std::back_inserter(names));
    }
    return names;
}

std::vector<std::string> columnsThatHintsName(const View& view)
{
    std::vector<std::string> names = view.namedColumns();
    if (view.boxes)
        std::ranges::copy(view.boxes->coordinates, std::back_inserter(names));
    if (!view.boxClasses.empty())
        names.push_back(view.boxClasses);
    return names;
}

bool isFeatureList(const RecordSet& stored, const std::string& column, Progress& progress)
{
    std::optional<bool> hasSplits;
    const auto work = [&](const Batch& batch) -> InOrder {
        if (batch.columns.empty())
            return {};
        return [&hasSplits, own = !batch.columns.front()->array(0).layout.splits.empty()] {
            hasSplits = own;
            return false;
        };
    };
    if (stored.info().hasFeatureLists)
        stored.scan({.columns = ColumnChoice::only({column})}, work, progress);
    return hasSplits.value_or(false);
}

/// Whether two sizes of a shape of this rank, from `first` on, can be a height and a width.
bool hasSides(const Decoding& decoding, std::size_t rank, std::size_t first)
{
    const auto isSide = [](const Decoding::Size& size) {
        return std::holds_alternative<std::string>(size) || std::get<std::int64_t>(size) >= 16;
    };
    return decoding.shape.size() == rank && isSide(decoding.shape[first]) && isSide(decoding.shape[first + 1]);
}

/// The view's decodings, once they have been found to fit, with what they tell about their columns noted.
std::vector<Decoding> chosenDecodings(const RecordSet& stored, const View& view, ColumnHints& hints, Progress& progress)
{
    requireColumns(stored, columnsThatDecodingsName(view), progress);
    std::vector<Decoding> decodings = latestForEachColumn(view.decodings);
    for (Decoding& decoding : decodings) {
        requireSomeFit(stored, decoding, progress);
        ColumnHint& hint = hints[decoding.column];
        const bool isList = hint.isSequence || isFeatureList(stored, decoding.column, progress);
        const bool isClip = hasSides(decoding, 4, 1);
        hint.isRaster = isClip || hasSides(decoding, 2, 0) || hasSides(decoding, 3, 0);
        hint.isSequence = isList || isClip;
        decoding.isSequence |= isList && !isClip && view.hasRowsOfSteps;
    }
    return decodings;
}

/// Boxes of text would be none, and so pass every check.
void requireNumbers(const BoxChoice& boxes, const RecordSet& records, Progress& progress)
{
    const auto haveNumbers = [](const ColumnTypes& types) {
        return std::ranges::all_of(types, [](const auto& entry) { return entry.second.hasNumbers; });
    };
    for (const auto& [name, type] : requireColumns(records, boxes.coordinates, progress, haveNumbers)) {
        if (type.hasText && !type.hasNumbers)
            throw Error("\"{}\" holds text, not the coordinates of boxes.", name);
    }
}

} // namespace

IndexedRecordsPtr RecordReading::numbered() const
{
    return steps ? steps : stored;
}

RecordReading applyReading(const IndexedRecordsPtr& stored, const View& view, Progress& progress,
                           std::shared_ptr<StepCounts> counts)
{
    RecordReading reading{.stored = stored, .checks = {.boxes = view.boxes, .boxClasses = view.boxClasses}};
    RecordSetInfo info = stored->info();
    addNames(view.labels, IdNames::Use::Labels, info, progress);
    addNames(view.vocabularies, IdNames::Use::Vocabulary, info, progress);
    for (const std::string& column : view.dates)
        info.hints[column].isTime = true;
    if (!view.schema.empty()) {
        reading.checks.schema = std::make_shared<const ParserSchema>(ParserSchema::read(view.schema, progress));
        reading.checks.schema->addHintsTo(info.hints);
        info.otherInputs.push_back(view.schema);
    }

    if (!view.stepColumns.empty()) {
        info.stepColumns = view.stepColumns;
        info.areStepsInTime = true;
    }

    std::vector<Decoding> decodings = std::exchange(info.describedDecodings, {});
    std::ranges::move(chosenDecodings(*stored, view, info.hints, progress), std::back_inserter(decodings));
    const bool areWidthsStated =
        view.stepColumns.empty() &&
        std::ranges::any_of(stored->info().hints | std::views::values, &ColumnHint::isSequence);
    if (!info.stepColumns.empty() && !areWidthsStated)
        learnStepWidths(*decodeColumns(RecordSetPtr(stored), decodings), info, progress);
    reading.records = decodeColumns(stored, decodings, std::move(info));
    const bool namesSteps = !view.stepColumns.empty() && view.stepColumns.front() != noColumn;
    if (view.hasRowsOfSteps || namesSteps)
        requireSteps(*reading.records, progress);
    if (view.hasRowsOfSteps) {
        reading.steps = std::make_shared<const StepRows>(reading.records,
                                                         counts ? std::move(counts) : std::make_shared<StepCounts>());
        reading.records = reading.steps;
    }
    for (const Assignment& assignment : view.assignments) {
        ExpressionBinder binder(reading, view.marks, nullptr, progress);
        ComputedColumn column(assignment, binder);
        reading.records = assignColumn(reading.records, std::move(column), binder.warnings());
    }
    requireColumns(*reading.records, columnsThatHintsName(view), progress);
    if (view.boxes)
        requireNumbers(*view.boxes, *reading.records, progress);
    if (reading.checks.schema && !decodings.empty() && view.assignments.empty() && !reading.steps)
        reading.checks.asStored = stored;
    return reading;
}

RecordSetPtr withIdsNamed(RecordSetPtr selected, const std::vector<std::string>& columns)
{
    return columns.empty() ? selected : std::make_shared<NamedRecordSet>(std::move(selected), columns);
}

} // namespace tensorscope
