#include "model/analysis/records/column_profile.h"

#include "model/analysis/records/per_column.h"

namespace tensorscope {
namespace {

/// Boyer and Moore's vote: whatever holds a majority is left standing.
void voteForLength(ColumnProfile& profile, std::uint64_t length, std::int64_t votes)
{
    profile.usualLengthLead += length == profile.usualLength ? votes : -votes;
    if (profile.usualLengthLead < 0) {
        profile.usualLength = length;
        profile.usualLengthLead = -profile.usualLengthLead;
    }
}

void addLayout(ColumnProfile& profile, const Layout& layout, bool isFirst)
{
    profile.ranks.add(layout.shape.size());
    profile.depths.add(std::max<std::size_t>(1, layout.splits.size() + layout.shape.size()));
    profile.isRagged |= !layout.splits.empty();
    profile.isDeeplyRagged |= !layout.splits.empty() && layout.splits.size() + layout.shape.size() > 2;
    profile.isSparse |= layout.sparse != nullptr;
    for (std::size_t row = 1; !layout.splits.empty() && row < layout.splits.back().size(); ++row)
        profile.stepLengths.add(layout.splits.back()[row] - layout.splits.back()[row - 1]);
    const std::optional<Shape> shape = layout.sparse ? std::nullopt : layout.uniformShape();
    profile.shape = isFirst || profile.shape == shape ? shape : std::nullopt;
}

} // namespace

std::string ColumnProfile::lengthText() const
{
    if (shape && shape->size() > 1)
        return shapeText(*shape);
    return lengths.isConstant() ? grouped(lengths.max)
                                : fmt::format("{} to {}", grouped(lengths.min), grouped(lengths.max));
}

void ColumnProfile::add(const Column& column)
{
    CountRange own;
    if (column.isScalar()) {
        own.add(1);
        voteForLength(*this, 1, static_cast<std::int64_t>(column.cellCount()));
    } else {
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
            own.add(column.values(cell).size);
            voteForLength(*this, column.values(cell).size, 1);
            if (!column.isFlat())
                addLayout(*this, column.layout(cell), present + cell == 0);
        }
    }
    if (column.isFlat())
        addLayout(*this, Layout::list(own.max), present == 0);
    if (!own.isConstant())
        shape.reset();
    lengths.merge(own);
    isFlat &= column.isFlat();
    present += column.cellCount();
    items += column.values().size;
}

void ColumnProfile::addText(const Column& column)
{
    if (column.dtype() != DType::String)
        return;
    for (const std::string_view string : column.values().strings()) {
        stringSizes.add(string.size());
        hasTrailingZeroByte |= string.ends_with('\0');
        isAllText = isAllText && isUtf8(string);
        ++strings;
        stringBytes += string.size();
    }
}

void ColumnProfile::merge(const ColumnProfile& other)
{
    shape = present == 0 || shape == other.shape ? other.shape : std::nullopt;
    present += other.present;
    items += other.items;
    ranks.merge(other.ranks);
    depths.merge(other.depths);
    isAllText &= other.isAllText;
    lengths.merge(other.lengths);
    voteForLength(*this, other.usualLength, other.usualLengthLead);
    isFlat &= other.isFlat;
    isRagged |= other.isRagged;
    stepLengths.merge(other.stepLengths);
    stringSizes.merge(other.stringSizes);
    hasTrailingZeroByte |= other.hasTrailingZeroByte;
    strings += other.strings;
    stringBytes += other.stringBytes;
    isDeeplyRagged |= other.isDeeplyRagged;
    isSparse |= other.isSparse;
}

std::vector<std::string> DataSetProfile::names() const
{
    std::vector<std::string> all;
    for (const ColumnProfile& column : columns) {
        if (all.empty() || all.back() != column.key.name)
            all.push_back(column.key.name);
    }
    return all;
}

void DataSetProfile::addUnseen(const RecordSetInfo& info)
{
    for (const std::string& name : info.hasChosenColumns ? std::span(info.columnOrder) : std::span<const std::string>())
        columns.push_back({{name}});
    std::ranges::stable_sort(columns, ColumnOrder(info.columnOrder), &ColumnProfile::key);
}

DataSetProfile profileRecords(const RecordSet& records, const ColumnChoice& columns, Progress& progress,
                              ProfileText text)
{
    PerColumn<ColumnProfile> profiles([](const ColumnKey& key) { return ColumnProfile{key}; });
    const auto work = [&](const Batch& batch) {
        profiles.add(batch, [text](const Column& column, ColumnProfile& profile) {
            profile.add(column);
            if (text == ProfileText::Yes)
                profile.addText(column);
        });
        return InOrder();
    };
    DataSetProfile profile{.report = records.scan({.columns = columns, .order = ScanOrder::Any}, work, progress)};
    profile.records = profile.report.intact;
    profiles.forEach(ColumnOrder(records.info().columnOrder),
                     [&](const ColumnKey&, const ColumnProfile& column) { profile.columns.push_back(column); });
    return profile;
}

ColumnTypes requireColumns(const RecordSet& records, const std::vector<std::string>& names, Progress& progress,
                           const std::function<bool(const ColumnTypes&)>& areEnough)
{
    ColumnTypes types;
    if (names.empty())
        return types;
    const auto firstUnseen = [&] {
        return std::ranges::find_if(names, [&](const std::string& name) { return !types.contains(name); });
    };
    const auto work = [&](const Batch& batch) {
        std::vector<ColumnKey> keys;
        for (const auto& column : batch.columns)
            keys.push_back(column->key());
        return [&, keys] {
            for (const ColumnKey& key : keys) {
                if (types[key.name].dtype == DType::Untyped)
                    types[key.name].dtype = key.dtype;
                types[key.name].hasNumbers |= isNumeric(key.dtype);
                types[key.name].hasText |= key.dtype == DType::String;
            }
            return firstUnseen() != names.end() || (areEnough && !areEnough(types));
        };
    };
    const ScanReport report = records.scan({.columns = ColumnChoice::only(names)}, work, progress);
    const auto unseen = firstUnseen();
    if (unseen == names.end() || report.intact == 0)
        return types;
    throw Error("No record has a column \"{}\".{}", *unseen,
                suggestNearest(*unseen, profileRecords(records, ColumnChoice::all(), progress).names()));
}

} // namespace tensorscope
