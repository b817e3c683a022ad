#include "model/items/cell_preview.h"

#include "model/analysis/content/token_runs.h"
#include "model/data/notation.h"
#include "model/data/timestamps.h"
#include "model/formats/content/content_kind.h"
#include "model/items/scene.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

constexpr std::size_t previewBytes = 160;

QString bytesText(std::string_view bytes)
{
    // Only the start is looked at, cut at a character's edge, so that a huge value costs no more than a small one.
    std::string_view start = bytes.substr(0, 4 * KiB);
    while (start.size() < bytes.size() && !start.empty() && (bytes[start.size()] & 0xc0) == 0x80)
        start.remove_suffix(1);
    const Content content = contentOf(start);
    if (content.kind == Content::Kind::Text || content.kind == Content::Kind::JsonText)
        return bytes.empty() ? QStringLiteral("\"\"") : shown(bytes, previewBytes);
    return qs(fmt::format("{}, {}", content.name, humanSize(bytes.size())));
}

QString listText(Values values, const IdNames* labels)
{
    QString text;
    std::size_t count = 0;
    for (; count < values.size && text.size() < 80; ++count)
        text += (count > 0 ? ", " : "") + itemText(values, count, labels);
    return "[" + text + (count < values.size ? ", …]" : "]");
}

} // namespace

QString itemText(Values values, std::size_t index, const IdNames* labels)
{
    if (!isNumeric(values.dtype))
        return bytesText(values.strings()[index]);
    Buffer number;
    notation::appendBareItem(number, values, index);
    std::int64_t id = 0;
    if (labels && isInteger(values.dtype))
        convertNumbers(values.slice(index, 1), &id);
    const std::string* name = labels && isInteger(values.dtype) ? labels->find(id) : nullptr;
    return name ? shown(*name, 60) + " (" + qs(number.view()) + ")" : qs(number.view());
}

bool canFilterBy(Values values)
{
    if (values.size == 0 || values.size > 5)
        return false;
    if (values.dtype == DType::String)
        return std::ranges::all_of(values.strings(), [](std::string_view string) { return string.size() <= 200; });
    return isInteger(values.dtype) || isFloat(values.dtype);
}

CellPreview previewCell(const Array& stored, const ColumnHint* hint)
{
    const Array cell = withHint(stored, hint);
    const Values values = cell.values;
    const Layout& layout = cell.layout;
    if (values.size == 0)
        return {values.dtype == DType::Untyped && layout.splits.empty() ? QObject::tr("no type") : QStringLiteral("[]"),
                CellPreview::Style::Muted};
    const IdNames* names = hint ? hint->names.get() : nullptr;
    CellPreview preview;
    if (hint && hint->isTime && isNumeric(values.dtype)) {
        preview.text = qs(timestampText(numberAt(values, 0))).replace('T', ' ').remove('Z') +
                       (values.size > 1 ? QObject::tr(", 1 of %1").arg(values.size) : QString());
    } else if (names && names->use == IdNames::Use::Vocabulary && isInteger(values.dtype)) {
        preview.text = shown(briefTokenText(values, *names, 60), previewBytes);
    } else if (values.size == 1 && layout.splits.empty() && !layout.sparse) {
        preview = {itemText(values, 0, names),
                   isNumeric(values.dtype) && !names ? CellPreview::Style::Figures : CellPreview::Style::Text};
    } else {
        const std::optional<Shape> shape = layout.uniformShape();
        const std::string form = layout.sparse ? "sparse " + shapeText(layout.sparse->denseShape)
                                 : !shape      ? counted(layout.splits.front().size() - 1, "row")
                                               : fmt::format("{}", fmt::join(*shape, "×"));
        const bool isShortList = shape && shape->size() == 1 && values.size <= 4 && !layout.sparse;
        preview.text = (isShortList ? QString() : qs(form) + ": ") + listText(values, names);
    }
    return preview;
}

CellPreview previewCell(const std::string& column, const Array& cell, const Depiction& depiction, QSize thumbnail)
{
    const ColumnHint* hint = hintFor(depiction.hints, column);
    if (!holdsPicture(cell, hint))
        return previewCell(cell, hint);
    // Of many masks, the first will do here.
    const bool areSeveral = cell.dtype() == DType::String && cell.values.size > 1;
    const Array first = areSeveral ? Array{cell.values.slice(0, 1), Layout::list(1)} : cell;
    const Picture picture = Scene::ofCell(column, first, depiction, thumbnail).picture;
    CellPreview preview{picture.fault.empty()
                            ? QStringLiteral("%1 × %2").arg(picture.size.width()).arg(picture.size.height())
                            : qs(picture.fault),
                        CellPreview::Style::Muted, picture.image};
    if (areSeveral)
        preview.text += QObject::tr(", 1 of %1").arg(cell.values.size);
    return preview;
}

} // namespace tensorscope
