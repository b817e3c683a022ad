#include "model/analysis/logs/logged_media.h"

#include "model/formats/content/content_kind.h"

namespace tensorscope {

MediaItem mediaAt(const Series& series, std::int64_t step, Progress& progress)
{
    std::optional<std::size_t> latest; // Of a step that was logged twice, the later.
    for (std::size_t i = 0; i < series.moments.size(); ++i) {
        if (series.moments[i].step <= step && (!latest || series.moments[i].step >= series.moments[*latest].step))
            latest = i;
    }
    if (!latest)
        return {};
    const auto record = std::make_shared<const Record>(series.places[*latest].read(progress));
    const Array* cell = record->find(series.column());
    if (!cell || cell->dtype() != DType::String)
        throw Error("The log has changed since it was read. Reload it.");
    std::vector<std::string> items(cell->values.strings().begin(), cell->values.strings().end());
    if (series.kind == Logged::Text) { // A table of text has a line for each row.
        const std::size_t width = cell->layout.shape.size() == 2 ? cell->layout.shape[1] : 1;
        std::string text;
        for (std::size_t i = 0; i < items.size(); ++i)
            text += (i == 0 ? "" : i % width == 0 ? "\n" : " | ") + items[i];
        items = {text};
    } else { // Each sound may have a label after it.
        std::erase_if(items, [](const std::string& item) { return mediaContent(item).kind == Content::Kind::Binary; });
    }
    return {record, series.moments[*latest].step, Array::ofStrings(items, {std::ssize(items)})};
}

} // namespace tensorscope
