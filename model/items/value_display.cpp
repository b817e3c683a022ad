#include "model/items/value_display.h"

#include "model/analysis/content/episode.h"
#include "model/analysis/content/token_runs.h"
#include "model/data/notation.h"
#include "model/formats/content/content_kind.h"
#include "model/items/cell_preview.h"
#include "model/items/scene_painting.h"
#include "model/loader/qt_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

namespace tensorscope {
namespace {

constexpr std::size_t longestText = 32 * KiB;

/// Lines stay lines; every other control character is made visible.
QString asLines(std::string_view bytes)
{
    QStringList lines;
    for (const absl::string_view line :
         absl::StrSplit(absl::string_view(bytes.data(), std::min(bytes.size(), longestText)), '\n'))
        lines << shown({line.data(), line.size()}, longestText);
    return lines.join('\n') +
           (bytes.size() > longestText
                ? QObject::tr("\n… and %1 more. Export it to see all.").arg(qs(humanSize(bytes.size() - longestText)))
                : QString());
}

QString hexDump(std::string_view bytes)
{
    constexpr std::size_t perLine = 8;
    constexpr std::size_t most = 4 * KiB;
    std::string text;
    for (std::size_t offset = 0; offset < std::min(bytes.size(), most); offset += perLine) {
        std::string line(bytes.substr(offset, perLine));
        const std::string hex =
            fmt::format("{:02x}", fmt::join(std::basic_string<unsigned char>(line.begin(), line.end()), " "));
        std::ranges::replace_if(line, [](char byte) { return !absl::ascii_isprint(byte); }, '.');
        text += fmt::format("{:04x}  {:<23}  {}\n", offset, hex, line);
    }
    return qs(text) + (bytes.size() > most ? "…" : "");
}

ValueDisplay displayPicture(const Depiction& depiction, const DisplayRequest& request)
{
    const auto& [column, array] = request.value;
    Scene scene = Scene::ofCell(column, array, depiction, request.room);
    if (!column.empty())
        scene.addLayers(column, request.record->lookup(), depiction);
    return {.picture = renderScene(scene, request.room, depiction.choices, request.pixelRatio),
            .caption = (QStringList(scene.caption) + scene.misfits).join('\n'),
            .isFaulty = !scene.picture.fault.empty()};
}

/// For one step of a sequence, with the hint of such a step.
Depiction depictionFor(const DisplayRequest& request)
{
    Depiction depiction = request.depiction;
    const auto& [column, array] = request.value;
    const Array* whole = column.empty() ? nullptr : request.record->find(column);
    if (whole && whole->layout.shape.size() > array.layout.shape.size())
        depiction.hints[column] = hintOfStep(hintFor(request.depiction.hints, column));
    return depiction;
}

ValueDisplay displayBytes(std::string_view bytes)
{
    const Content content = contentOf(bytes);
    ValueDisplay display{.caption = qs(fmt::format("{}, {}", content.name, humanSize(bytes.size())))};
    if (std::optional<Audio> audio = content.kind == Content::Kind::Audio ? decodeAudio(bytes) : std::nullopt) {
        display.caption =
            qs(fmt::format("{}, {}{:.2f} s, {} Hz, {}", content.name, audio->isWhole ? "" : "the first ",
                           audio->seconds(), grouped(audio->sampleRate), counted(audio->channels, "channel")));
        display.audio = std::make_shared<Audio>(std::move(*audio));
    } else if (content.kind == Content::Kind::JsonText && bytes.size() <= longestText &&
               std::ranges::count(bytes, '[') + std::ranges::count(bytes, '{') < 2000) {
        display.text = asLines(Json::parse(bytes).dump(2));
    } else {
        display.isCode = content.kind != Content::Kind::Text && content.kind != Content::Kind::JsonText;
        display.text = display.isCode ? hexDump(bytes) : asLines(bytes);
    }
    return display;
}

} // namespace

ValueDisplay displayValue(const DisplayRequest& request)
{
    const Array& array = request.value.array;
    const Values values = array.values;
    if (values.size == 0)
        return {.caption = QObject::tr("No values")};
    const Depiction depiction = depictionFor(request);
    const ColumnHint* hint = hintFor(depiction.hints, request.value.column);
    if (holdsPicture(array, hint))
        return displayPicture(depiction, request);
    if (!isNumeric(values.dtype) &&
        (values.size == 1 || mediaContent(values.strings().front()).kind == Content::Kind::Audio))
        return displayBytes(values.strings().front());

    const QString caption = qs(fmt::format("{}, {}", dtypeName(values.dtype), counted(values.size, "value")));
    if (hint && hint->names && hint->names->use == IdNames::Use::Vocabulary && isInteger(values.dtype))
        return {.text = asLines(briefTokenText(values, *hint->names, longestText)), .caption = caption};
    if (isNumeric(values.dtype) && values.size > 8)
        return {.isPlotted = true, .caption = caption};
    QStringList items;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size, 200); ++i)
        items << itemText(values, i, hint ? hint->names.get() : nullptr);
    return {.text = items.join('\n') + (values.size > 200 ? "\n…" : ""), .caption = caption};
}

Array asDenseArray(const Array& cell)
{
    Array dense = cell;
    dense.layout = {.shape = cell.layout.uniformShape().value_or(Layout::list(cell.values.size).shape)};
    if (cell.layout.splits.empty() || cell.layout.uniformShape())
        return dense;
    const std::size_t rows = cell.layout.splits.front().size() - 1;
    std::size_t longest = 0;
    for (std::size_t row = 0; row < rows; ++row)
        longest = std::max(longest, cell.row(row).values.size);
    const auto isExactAsDouble = [](double item) { return std::abs(item) < 0x1p53; };
    bool canPad = rows * longest <= 16 * MiB && kindOf(cell.dtype()) != Kind::Complex;
    if (isInteger(cell.dtype()))
        forEachBlock<double>(cell.values,
                             [&](auto block) { canPad = canPad && std::ranges::all_of(block, isExactAsDouble); });
    if (!canPad)
        return dense;

    const DType dtype = !isNumeric(cell.dtype()) || cell.dtype() == DType::Float32 ? cell.dtype() : DType::Float64;
    const std::string padding(!isNumeric(dtype)         ? bytesOf(std::string_view())
                              : dtype == DType::Float32 ? bytesOf(std::nanf(""))
                                                        : bytesOf(std::nan("")));
    Buffer items;
    std::uint64_t overflows = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const Array own = convertArray(cell.row(row), dtype, overflows);
        items.append(own.values.bytes());
        for (std::size_t i = own.values.size; i < longest; ++i)
            items.append(padding);
    }
    return Array::owning(dtype, {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(longest)}, std::move(items),
                         cell.owner);
}

} // namespace tensorscope
