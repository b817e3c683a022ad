#include "model/analysis/records/decoding_guesses.h"

#include "model/data/numbers.h"
#include "model/formats/tensor_proto/tensor_proto.h"

namespace tensorscope {
namespace {

struct StatedSide {
    std::string column;
    std::int64_t size = 0;
};

StatedSide statedSide(const Record& record, const std::string& picture, std::string_view side)
{
    for (const std::string& name : sizeColumnNames(picture, side)) {
        const Array* stated = record.find(name);
        const std::int64_t size = stated ? soleInteger(stated->values).value_or(0) : 0;
        if (size > 0 && size < 1 << 20)
            return {name, size};
    }
    return {};
}

/// How many items of that type a cell holds. 0 if no whole number does.
std::int64_t itemsAs(const Array& cell, DType dtype)
{
    if (cell.dtype() != DType::String)
        return dtype == cell.dtype() ? static_cast<std::int64_t>(cell.values.size) : 0;
    const std::size_t bytes = cell.values.strings().front().size();
    return bytes % widthOf(dtype) == 0 ? static_cast<std::int64_t>(bytes / widthOf(dtype)) : 0;
}

/// Every type that fills the height and the width. If any does so with the stated or the usual channels, only those.
std::vector<Decoding> decodingsByStatedSize(const Record& record, const std::string& column, const Array& cell)
{
    using enum DType;
    const StatedSide height = statedSide(record, column, "height");
    const StatedSide width = statedSide(record, column, "width");
    StatedSide depth = statedSide(record, column, "channels");
    if (depth.size == 0)
        depth = statedSide(record, column, "depth");
    const StatedSide frames = statedSide(record, column, "num_frames");
    const std::int64_t pixels = height.size * width.size;

    std::vector<Decoding> stated;
    std::vector<Decoding> usual;
    std::vector<Decoding> others;
    for (const DType dtype :
         {UInt8, Float32, UInt16, Int16, Float16, BFloat16, Int8, Int32, UInt32, Float64, Int64, UInt64}) {
        const std::int64_t items = itemsAs(cell, dtype);
        if (pixels == 0 || items == 0 || items % pixels != 0)
            continue;
        const std::int64_t channels = items / pixels;
        if (channels == depth.size)
            stated.push_back({column, dtype, {height.column, width.column, depth.column}});
        else if (depth.size > 0 && channels == frames.size * depth.size)
            stated.push_back({column, dtype, {frames.column, height.column, width.column, depth.column}});
        else
            (channels == 1 || channels == 3 || channels == 4 ? usual : others)
                .push_back({column, dtype, {height.column, width.column, channels}});
    }
    std::ranges::move(usual, std::back_inserter(stated));
    return stated.empty() ? others : stated;
}

std::vector<Decoding> decodingsAsSquare(const std::string& column, const Array& cell)
{
    std::vector<Decoding> found;
    for (const DType dtype : {DType::UInt8, DType::Float32, DType::UInt16, DType::Int64}) {
        const std::int64_t items = dtype == DType::Int64 && cell.dtype() == DType::String ? 0 : itemsAs(cell, dtype);
        for (const std::int64_t channels : {1, 3, 4}) {
            const std::int64_t side = std::llround(std::sqrt(items / channels));
            if (side >= 4 && side * side * channels == items)
                found.push_back({column, dtype, {side, side, channels}});
        }
    }
    return found;
}

} // namespace

std::vector<Decoding> evidentDecodings(const RecordSet& records, Progress& progress)
{
    std::vector<Decoding> found;
    const auto work = [&found](const Batch& batch) {
        std::vector<Decoding> tensors;
        for (const auto& column : batch.columns) {
            const Values values = column->values();
            const auto isTensor = [](std::string_view bytes) { return parseTensor(bytes).has_value(); };
            if (values.dtype == DType::String && values.size > 0 &&
                std::ranges::all_of(values.strings().first(std::min<std::size_t>(values.size, 3)), isTensor))
                tensors.push_back({column->name()});
        }
        return [&found, tensors] {
            std::ranges::copy(tensors, std::back_inserter(found));
            return false;
        };
    };
    records.scan({}, work, progress);
    return found;
}

std::vector<std::string> sizeColumnNames(std::string_view picture, std::string_view side)
{
    const std::size_t slash = picture.rfind('/');
    std::vector<std::string> names = {fmt::format("{}/{}", picture, side), fmt::format("{}_{}", picture, side)};
    names.push_back(slash == std::string_view::npos ? std::string(side)
                                                    : fmt::format("{}/{}", picture.substr(0, slash), side));
    if (const std::size_t underscore = picture.rfind('_'); underscore != std::string_view::npos)
        names.push_back(fmt::format("{}_{}", picture.substr(0, underscore), side));
    return names;
}

std::vector<Decoding> plausibleDecodings(const Record& record, const std::string& column)
{
    const Array* cell = record.find(column);
    if (!cell || cell->values.size == 0 || kindOf(cell->dtype()) == Kind::Opaque)
        return {};
    std::vector<Decoding> found;
    if (cell->dtype() == DType::String && parseTensor(cell->values.strings().front()))
        found.push_back({column});
    std::ranges::move(decodingsByStatedSize(record, column, *cell), std::back_inserter(found));
    std::ranges::move(decodingsAsSquare(column, *cell), std::back_inserter(found));
    return found;
}

} // namespace tensorscope
