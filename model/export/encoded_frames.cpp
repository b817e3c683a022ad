#include "model/export/encoded_frames.h"

#include "model/analysis/content/raster.h"
#include "model/data/record_adapter.h"
#include "model/io/module.h"
#include "modules/pictures/picture_decoders.h"

namespace tensorscope {
namespace {

std::optional<Array> encodedCell(const Array& cell, const ColumnHint* hint)
{
    std::vector<std::string> pictures;
    for (const Raster& frame : byteFramesOf(cell, hint)) {
        if (frame.areChannelsFirst || frame.channels == 2 || frame.channels > 4)
            return std::nullopt;
        pictures.push_back(
            moduleTable<PictureDecoders>().encodePng(frame.array.values.bytes(), frame.width, frame.height));
        if (pictures.back().empty())
            return std::nullopt;
    }
    return pictures.empty() ? std::nullopt : std::optional(Array::ofStrings(pictures, {std::ssize(pictures)}));
}

class EncodedFrameSet final : public RecordAdapter {
public:
    using RecordAdapter::RecordAdapter;

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return RecordAdapter::scan(request, [&](const Batch& batch) { return work(encoded(batch)); }, progress);
    }

private:
    Batch encoded(const Batch& stored) const
    {
        Batch batch = stored;
        std::erase_if(batch.columns, [](const auto& column) { return column->dtype() == DType::UInt8; });
        for (const auto& column : stored.columns) {
            if (column->dtype() == DType::UInt8)
                addEncoded(*column, batch);
        }
        std::erase_if(batch.columns, [](const auto& column) { return column->cellCount() == 0; });
        return batch;
    }

    void addEncoded(const Column& column, Batch& batch) const
    {
        const auto others = std::make_shared<Column>(column.key());
        const auto pictures = std::make_shared<Column>(ColumnKey{column.name(), DType::String});
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
            const std::optional<Array> picture = encodedCell(column.array(cell), hintFor(info().hints, column.name()));
            (picture ? pictures : others)->addCell(column.rowOf(cell), picture.value_or(column.array(cell)));
            if (picture)
                batch.owners.push_back(picture->owner);
        }
        batch.columns.insert(batch.columns.end(), {others, pictures});
    }
};

} // namespace

RecordSetPtr withFramesEncoded(const RecordSet& records)
{
    return std::make_shared<EncodedFrameSet>(RecordSetPtr(RecordSetPtr(), &records));
}

} // namespace tensorscope
