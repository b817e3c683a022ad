#include "model/analysis/records/column_profile.h"
#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/export/numpy_output.h"
#include "model/export/writers.h"
#include "model/formats/numpy/npy_header.h"

namespace tensorscope {
namespace {

/// One array of the output, and what of a column goes into it.
struct ArrayPlan {
    enum class Part : std::uint8_t {
        Items,
        RowSplits,
        StringLengths,
        StringBytes,
        StepCounts,
        StepLengths,
        Shapes,
        Presence
    };

    const ColumnProfile* column;
    Part part;
    std::string name;
    std::string descriptor;
    std::size_t itemBytes;
    std::optional<Shape> shape; ///< Unset for a vector of whatever length it comes to.

    // Records arrive a row at a time and arrays are written one at a time, so they wait in a scratch file.
    Buffer waiting;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spooled;
    std::uint64_t bytes = 0;
    std::int64_t splitSoFar = 0;
};

using Part = ArrayPlan::Part;

void planColumn(const ColumnProfile& column, const std::string& name, std::uint64_t records,
                std::vector<ArrayPlan>& plans, ExportJob& job)
{
    const auto add = [&](Part part, std::string_view suffix, DType dtype, std::optional<Shape> shape = std::nullopt) {
        plans.push_back(
            {&column, part, name + std::string(suffix), npyDescriptor(dtype), widthOf(dtype), std::move(shape)});
    };
    std::optional<Shape> shape;
    if (column.present == records && column.lengths.isConstant() && !column.isSparse &&
        (column.shape || !column.isRagged)) {
        shape = column.shape && !column.shape->empty() ? *column.shape
                                                       : Shape{static_cast<std::int64_t>(column.lengths.max)};
        shape->insert(shape->begin(), static_cast<std::int64_t>(records));
    }
    const std::uint64_t width = std::max<std::uint64_t>(column.stringSizes.max, 1);
    const bool padsTooMuch = column.strings * width > std::max(8 * column.stringBytes, 64 * MiB);
    if (isNumeric(column.key.dtype))
        add(Part::Items, shape ? "" : "/values", numpyDType(column.key.dtype), shape);
    else if (padsTooMuch)
        add(Part::StringBytes, "/bytes", DType::UInt8);
    else
        plans.push_back(
            {&column, Part::Items, name + (shape ? "" : "/values"), fmt::format("|S{}", width), width, shape});
    if (padsTooMuch || column.hasTrailingZeroByte) {
        add(Part::StringLengths, "/lengths", DType::Int64, shape);
        job.note(padsTooMuch ? fmt::format(R"(Strings of "{0}" differ too much in size to pad. They are back to back )"
                                           R"(in "{0}/bytes", with "{0}/lengths".)",
                                           name)
                             : hiddenZerosNote(name));
    }
    if (!shape)
        add(Part::RowSplits, "/row_splits", DType::Int64);
    if (!shape && column.isRagged) {
        add(Part::StepCounts, "/steps", DType::Int64);
        add(Part::StepLengths, "/step_lengths", DType::Int64);
    } else if (!column.isFlat && !column.shape && !column.isSparse) {
        add(Part::Shapes, "/shapes", DType::Int64,
            Shape{static_cast<std::int64_t>(column.present), static_cast<std::int64_t>(column.ranks.max)});
        if (!column.ranks.isConstant())
            job.note(
                fmt::format(R"(The cells of "{0}" differ in rank. In "{0}/shapes", -1 fills the shorter rows.)", name));
    }
    if (column.present < records && column.lengths.min == 0) {
        add(Part::Presence, "/present", DType::Bool);
        job.note(fmt::format(
            R"("{0}" is empty in some records and absent from others. "{0}/present" tells them apart.)", name));
    }
    if (column.isSparse || (!shape && column.isDeeplyRagged))
        job.note(fmt::format("\"{}\" keeps its values but not all of its structure. JSON Lines keeps both.", name));
}

/// A column takes a row split for every record, however few have it.
void refuseMostlyAbsent(const DataSetProfile& profile)
{
    constexpr std::uint64_t storedOverhead = 16; // About what a TFRecord spends on a record, and on a feature.
    std::uint64_t data = profile.records * storedOverhead;
    std::uint64_t filler = 0;
    for (const ColumnProfile& column : profile.columns) {
        data += column.present * (storedOverhead + column.key.name.size()) + column.stringBytes;
        data += isNumeric(column.key.dtype) ? column.items * widthOf(column.key.dtype) : 0;
        filler += (profile.records - column.present) * sizeof(std::int64_t);
    }
    if (filler > 16 * MiB && filler > 3 * data)
        throw Error({ErrorCode::FewerColumnsNeeded},
                    "Most records lack most of these {}, so {} of an archive would only say that they are absent.",
                    counted(profile.columns.size(), "column"), humanSize(filler));
}

std::vector<ArrayPlan> planArrays(const DataSetProfile& profile, ExportJob& job)
{
    std::map<std::string_view, std::vector<const ColumnProfile*>> typed;
    for (const ColumnProfile& column : profile.columns) {
        if (kindOf(column.key.dtype) != Kind::Opaque)
            typed[column.key.name].push_back(&column);
    }
    std::vector<ArrayPlan> plans;
    for (const ColumnProfile& column : profile.columns) {
        const std::vector<const ColumnProfile*>& types = typed[column.key.name];
        const std::string& name = column.key.name;
        if (kindOf(column.key.dtype) == Kind::Opaque) {
            if (types.empty())
                job.note(fmt::format("\"{}\" is left out: it has no values that NumPy can hold.", name));
            continue;
        }
        const bool isUsual = &column == *std::ranges::max_element(types, {}, &ColumnProfile::present);
        if (!isUsual)
            job.note(fmt::format(R"("{0}" has more than one type. Its {1} values are under "{0}.{1}".)", name,
                                 dtypeName(column.key.dtype)));
        planColumn(column, isUsual ? name : name + "." + dtypeName(column.key.dtype), profile.records, plans, job);
    }
    if (job.options.format == ExportFormat::Npy && (plans.size() != 1 || !plans.front().shape))
        throw Error({ErrorCode::OneColumnNeeded}, "A .npy file holds one array.");
    return plans;
}

void appendStructure(Buffer& out, const ArrayPlan& plan, const Array* cell)
{
    const Part part = plan.part;
    const auto add = [&out](std::int64_t number) { out.append(bytesOf(number)); };
    const std::span<const std::int64_t> splits =
        cell && !cell->layout.splits.empty() ? cell->layout.splits.back() : std::span<const std::int64_t>();
    if (part == Part::RowSplits) {
        add(cell ? static_cast<std::int64_t>(cell->values.size) : 0);
    } else if (part == Part::StepCounts) {
        add(std::max<std::int64_t>(std::ssize(splits) - 1, 0));
    } else if (part == Part::StepLengths) {
        for (std::size_t step = 1; step < splits.size(); ++step)
            add(splits[step] - splits[step - 1]);
    } else if (part == Part::Presence) {
        out.append(bytesOf(cell != nullptr));
    } else if (cell) {
        Shape shape = cell->layout.shape;
        shape.resize(plan.column->ranks.max, -1);
        std::ranges::for_each(shape, add);
    }
}

Buffer partOf(const ArrayPlan& plan, const Batch& batch, const Column* column)
{
    Buffer out;
    const Values values = column ? column->values() : Values{plan.column->key.dtype};
    std::uint64_t overflows = 0;
    if (plan.part == Part::Items && isNumeric(values.dtype)) {
        out.append(convertArray({values, {}, nullptr}, numpyDType(values.dtype), overflows).values.bytes());
    } else if (plan.part == Part::Items) {
        appendPadded(out, values, plan.itemBytes);
    } else if (plan.part == Part::StringBytes || plan.part == Part::StringLengths) {
        for (const std::string_view string : values.strings())
            out.append(plan.part == Part::StringBytes ? string : bytesOf(std::uint64_t{string.size()}));
    } else {
        std::size_t next = 0;
        for (Row row = 0; row < batch.size(); ++row) {
            const bool hasCell = column && next < column->cellCount() && column->rowOf(next) == row;
            const Array cell = hasCell ? column->array(next++) : Array();
            if (!batch.records[row].damaged)
                appendStructure(out, plan, hasCell ? &cell : nullptr);
        }
    }
    return out;
}

void addPart(ArrayPlan& plan, std::string_view bytes)
{
    plan.bytes += bytes.size();
    if (plan.part != Part::RowSplits)
        return plan.waiting.append(bytes);
    for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof plan.splitSoFar)
        plan.waiting.append(bytesOf(plan.splitSoFar += load<std::int64_t>(&bytes[offset])));
}

void spoolArrays(const RecordSet& records, std::vector<ArrayPlan>& plans, FileSink scratch, ExportJob& job)
{
    std::uint64_t waiting = 0;
    const auto add = [&](const std::vector<Buffer>& parts) {
        for (std::size_t i = 0; i < plans.size(); ++i) {
            addPart(plans[i], parts[i].view());
            waiting += parts[i].size();
        }
        if (waiting <= 32 * MiB)
            return true;
        for (ArrayPlan& plan : plans) {
            plan.spooled.emplace_back(scratch.size(), plan.waiting.size());
            scratch.write(std::exchange(plan.waiting, {}).view());
        }
        waiting = 0;
        return true;
    };
    const auto work = [&](const Batch& batch) {
        std::map<ColumnKey, const Column*> columns;
        for (const auto& column : batch.columns)
            columns[column->key()] = column.get();
        auto parts = std::make_shared<std::vector<Buffer>>();
        for (const ArrayPlan& plan : plans)
            parts->push_back(partOf(plan, batch, columns[plan.column->key]));
        return [&add, parts] { return add(*parts); };
    };
    for (ArrayPlan& plan : plans)
        addPart(plan, plan.part == Part::RowSplits ? bytesOf(std::int64_t{0}) : std::string_view());
    job.accept(records.scan({.order = ScanOrder::Shown}, work, job.progress));
    scratch.close();
}

} // namespace

void writeRecordArrays(const RecordSet& records, ExportJob& job)
{
    const DataSetProfile profile = profileRecords(records, ColumnChoice::all(), job.progress, ProfileText::Yes);
    job.accept(profile.report);
    if (!records.info().hasChosenColumns)
        refuseMostlyAbsent(profile);
    std::vector<ArrayPlan> plans = planArrays(profile, job);
    auto [scratchPath, scratchSink] = job.output->createScratch(job.options.output);
    spoolArrays(records, plans, std::move(scratchSink), job);

    const File scratch(scratchPath, job.progress);
    job.progress.begin(scratch.size());
    job.writeOneFile([&](FileSink& file) {
        NumpyOutput output(file, job);
        for (const ArrayPlan& plan : plans) {
            const Shape vector = {static_cast<std::int64_t>(plan.bytes / plan.itemBytes)};
            Sink& sink = output.begin(plan.name, plan.descriptor, plan.shape.value_or(vector));
            for (const auto& [offset, size] : plan.spooled) {
                sink.write(scratch.read(offset, size, job.progress).view());
                job.progress.advance(size);
            }
            sink.write(plan.waiting.view());
        }
        output.finish();
    });
}

} // namespace tensorscope
