#include "model/items/inspection_trees.h"

#include "model/data/notation.h"
#include "model/formats/content/content_kind.h"
#include "model/formats/example/example_decoder.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/wire.h"
#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

using List = TreeNode::List;
using MakeNode = std::function<std::shared_ptr<TreeNode>(std::size_t)>;

/// Nodes `first` to `end`, in groups within groups if they are many.
List inGroups(std::size_t first, std::size_t end, const MakeNode& make)
{
    constexpr std::size_t most = 100;
    std::size_t step = 1;
    while (end - first > most * step)
        step *= most;
    List nodes;
    for (std::size_t start = first; start < end; start += step) {
        const std::size_t stop = std::min(end, start + step);
        const auto expand = [=] { return inGroups(start, stop, make); };
        nodes.push_back(step == 1 ? make(start)
                                  : TreeNode::make({.name = qs(grouped(start) + " to " + grouped(stop - 1)),
                                                    .tone = Tone::Muted,
                                                    .expand = expand}));
    }
    return nodes;
}

std::shared_ptr<TreeNode> arrayNode(const QString& name, Inspected inspected, const ColumnHint* hint);

Array bytesAsArray(std::string_view bytes, const std::shared_ptr<const void>& owner)
{
    Buffer view;
    view.append(bytesOf(bytes));
    return Array::owning(DType::String, {}, std::move(view), owner);
}

/// Without a schema, a field's type is a guess, so each likely reading is given.
QString readingsOf(const wire::Field& field)
{
    if (field.type == wire::Type::Fixed32)
        return qs(fmt::format("{} as float, {} as integer", load<float>(field.bytes.data()),
                              load<std::int32_t>(field.bytes.data())));
    if (field.type == wire::Type::Fixed64)
        return qs(fmt::format("{} as double, {} as integer", load<double>(field.bytes.data()),
                              load<std::int64_t>(field.bytes.data())));
    const auto zigzag = static_cast<std::int64_t>(field.varint >> 1) ^ -static_cast<std::int64_t>(field.varint & 1);
    return qs(fmt::format("{}   ({} as sint)", static_cast<std::int64_t>(field.varint), zigzag));
}

List fieldNodes(std::string_view message, const std::shared_ptr<const void>& owner)
{
    const auto fields = std::make_shared<std::vector<wire::Field>>();
    wire::forEachField(message, [&](const wire::Field& field) { return fields->emplace_back(field).number > 0; });
    return inGroups(0, fields->size(), [fields, owner](std::size_t i) {
        const wire::Field& field = (*fields)[i];
        const QString name = QObject::tr("field %1").arg(field.number);
        return field.type == wire::Type::Bytes ? arrayNode(name, {{}, bytesAsArray(field.bytes, owner)}, nullptr)
                                               : TreeNode::make({name, readingsOf(field)});
    });
}

List nestedNodes(const Array& value)
{
    const std::string_view bytes = value.values.strings().front();
    const Content::Kind kind = contentOf(bytes).kind;
    if (kind == Content::Kind::Tensor)
        return {arrayNode(QObject::tr("tensor"), {{}, parseTensor(bytes).value_or(Array())}, nullptr)};
    if (kind != Content::Kind::Example)
        return fieldNodes(bytes, value.owner);
    List nodes;
    for (const auto& [name, array] : decodeExample(bytes).cells)
        nodes.push_back(arrayNode(shown(name), {{}, array}, nullptr));
    return nodes;
}

std::shared_ptr<TreeNode> arrayNode(const QString& name, Inspected inspected, const ColumnHint* hint)
{
    const Array array = inspected.array = withHint(inspected.array, hint);
    const CellPreview preview = previewCell(array, hint);
    const std::string column = inspected.column;
    auto node = TreeNode::make(
        {name, preview.text,
         name + qs(fmt::format(": {}, {}", dtypeName(array.dtype()), counted(array.values.size, "value"))), nullptr,
         preview.style == CellPreview::Style::Muted ? Tone::Muted : Tone::Plain, std::move(inspected)});
    const std::size_t rows = array.rowCount();
    if (array.values.size > 1 || (!array.layout.splits.empty() && rows > 0)) {
        const ColumnHint names{.names = hint ? hint->names : nullptr};
        node->expand = [=] {
            return inGroups(0, rows, [=](std::size_t row) {
                const QString place =
                    array.layout.sparse ? qs(shapeText(array.layout.sparse->positionOf(row))) : qs(grouped(row));
                return arrayNode(place, {column, array.row(row)}, &names);
            });
        };
    } else if (array.dtype() == DType::String && array.values.size == 1) {
        const Content::Kind kind = contentOf(array.values.strings().front()).kind;
        if (kind == Content::Kind::Tensor || kind == Content::Kind::Example || kind == Content::Kind::Message)
            node->expand = [array] { return nestedNodes(array); };
    }
    return node;
}

} // namespace

List recordTree(const std::shared_ptr<const Record>& record, const RecordSetInfo& info, const ColumnHints& hints)
{
    List nodes;
    if (record->origin.damaged)
        nodes.push_back(TreeNode::make(
            {.name = QObject::tr("damaged"), .value = shown(record->damage), .icon = "error", .tone = Tone::Bad}));

    List lists;
    for (const auto& [name, array] : record->cells)
        (info.hasFeatureLists && !array.layout.splits.empty() ? lists : nodes)
            .push_back(arrayNode(shown(name), {name, array}, hintFor(hints, name)));
    if (!lists.empty()) {
        nodes = {TreeNode::make({.name = QObject::tr("context"), .tone = Tone::Muted, .children = nodes}),
                 TreeNode::make({.name = QObject::tr("feature lists"), .tone = Tone::Muted, .children = lists})};
    }
    if (const std::optional<Json> message =
            info.messageJson && !record->origin.damaged ? info.messageJson(record->origin.payload) : std::nullopt) {
        const auto json = std::make_shared<const Json>(*message);
        nodes.push_back(TreeNode::make(
            {.name = QObject::tr("whole message"), .tone = Tone::Muted, .expand = [json] { return jsonTree(json); }}));
    }
    return nodes;
}

List jsonTree(const std::shared_ptr<const Json>& json)
{
    const auto members = std::make_shared<std::vector<std::pair<std::string, const Json*>>>();
    for (const auto& [key, value] : json->items())
        members->emplace_back(key, &value);
    return inGroups(0, members->size(), [json, members](std::size_t i) {
        const auto& [key, value] = (*members)[i];
        auto node = TreeNode::make({.name = shown(key), .value = shown(notation::jsonForPeople(key, *value))});
        if (!notation::isShortJson(*value))
            node->expand = [inner = std::shared_ptr<const Json>(json, value)] { return jsonTree(inner); };
        if (value->is_string() && value->get_ref<const std::string&>().size() > 40)
            node->tip = qs(value->get_ref<const std::string&>()).left(4000);
        const auto has = [entry = value](const char* field, bool (Json::*isOfType)() const noexcept) {
            return entry->contains(field) && ((*entry)[field].*isOfType)();
        };
        if (json->is_array() && has("path", &Json::is_string) &&
            has("bytes", &Json::is_number)) { // A file goes by its name.
            node->name = shown(Path(value->value("path", "")).filename().native());
            node->value = qs(humanSize(value->value("bytes", std::uint64_t{0})) +
                             (has("records", &Json::is_number) ? ", " + counted((*value)["records"], "record") : ""));
        }
        return node;
    });
}

List tensorFacts(const TensorSet& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensor(id);
    Json facts = {{"name", nameText(tensor.label())}};
    if (tensor.label() != tensor.name)
        facts["key"] = nameText(tensor.name);
    facts.update({{"type", tensor.typeText()},
                  {"shape", shapeText(tensor.shape)},
                  {"role", roleName(tensor.role)},
                  {"values", tensor.items()},
                  {"size", humanSize(tensor.bytesInFile())}});
    if (!tensor.tiedTo.empty())
        facts["tied to"] = nameText(tensor.tiedTo);
    if (Json stored = tensors.details(id); !stored.empty()) {
        stored.erase("size");
        facts.update(stored);
    }
    return jsonTree(std::make_shared<const Json>(std::move(facts)));
}

} // namespace tensorscope
