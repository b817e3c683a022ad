#include "model/analysis/records/decoding_guesses.h"

#include "model/data/numbers.h"
#include "model/formats/tensor_proto/tensor_proto.h"

namespace tensorscope {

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
    const bool isBytes = cell->dtype() == DType::String;
    std::vector<Decoding> found;
    if (isBytes && parseTensor(cell->values.strings().front()))
        found.push_back({column});

    const auto findSize = [&](std::string_view side) {
        for (const std::string& name : sizeColumnNames(column, side)) {
            const Array* stated = record.find(name);
            if (const auto size = stated ? soleInteger(stated->values) : std::nullopt; size > 0 && size < 1 << 20)
                return std::pair(name, *size);
        }
        return std::pair(std::string(), std::int64_t{0});
    };
    const auto [heightName, height] = findSize("height");
    const auto [widthName, width] = findSize("width");
    const auto [depthName, depth] = std::max(findSize("depth"), findSize("channels"));
    const std::vector<DType> dtypes = isBytes ? std::vector{DType::UInt8, DType::Float32} : std::vector{cell->dtype()};
    for (const bool isNamed : {true, false}) {
        for (const DType dtype : dtypes) {
            const auto size =
                static_cast<std::int64_t>(isBytes ? cell->values.strings().front().size() : cell->values.size);
            for (const std::int64_t channels : {1, 3, 4}) {
                const std::int64_t pixelSize = channels * (isBytes ? static_cast<std::int64_t>(widthOf(dtype)) : 1);
                const std::int64_t side = std::llround(std::sqrt(size / pixelSize));
                if (isNamed && height * width * pixelSize == size && size > 0)
                    found.push_back(
                        {column,
                         dtype,
                         {heightName, widthName, channels == depth ? Decoding::Size(depthName) : channels}});
                else if (!isNamed && side >= 4 && side * side * pixelSize == size)
                    found.push_back({column, dtype, {side, side, channels}});
            }
        }
    }
    return found;
}

} // namespace tensorscope
