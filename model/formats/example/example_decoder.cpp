#include "model/formats/example/example_decoder.h"

#include "model/data/text.h"
#include "model/data/varints.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

enum ListKind : std::uint8_t { NoList, BytesList, FloatList, Int64List };
constexpr std::array dtypeOfList = {DType::Untyped, DType::String, DType::Float32, DType::Int64};

constexpr char bytesTag(unsigned field)
{
    return static_cast<char>(field << 3 | 2);
}

/// Takes a length-delimited field off the front of `bytes` if it has this one-byte tag.
[[gnu::always_inline]] inline bool takeTagged(std::string_view& bytes, char tag, std::string_view& content)
{
    if (bytes.size() < 2 || bytes[0] != tag) [[unlikely]]
        return false;
    std::string_view rest(bytes.data() + 2, bytes.size() - 2);
    std::uint64_t size = static_cast<std::uint8_t>(bytes[1]);
    if (size >= 0x80) [[unlikely]] {
        rest = bytes.substr(1);
        size = wire::takeVarint(rest).value_or(~std::uint64_t{0});
    }
    if (size > rest.size()) [[unlikely]]
        return false;
    content = {rest.data(), size};
    bytes = {rest.data() + size, rest.size() - size};
    return true;
}

/// The value of a run that is exactly one varint, with a head before it. A loop would mispredict its length.
std::optional<std::uint64_t> soleVarint(std::string_view run)
{
    if (run.size() - 1 >= 8)
        return std::nullopt;
    std::uint64_t word = load<std::uint64_t>(run.data() + run.size() - 8) >> (64 - 8 * run.size());
    if (std::countr_zero(~word & 0x8080808080808080) + 1U != 8 * run.size())
        return std::nullopt;
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

bool appendContent(unsigned kind, std::string_view content, Buffer& items)
{
    if (kind == Int64List)
        return decodeVarints(content, items);
    items.append(kind == BytesList ? bytesOf(content) : content);
    return kind == BytesList || content.size() % sizeof(float) == 0;
}

bool appendAnyList(unsigned kind, std::string_view list, Buffer& items)
{
    for (std::string_view content; takeTagged(list, bytesTag(1), content);) {
        if (!appendContent(kind, content, items))
            return false;
    }
    return wire::forEachField(list, [&](const wire::Field& field) {
        if (field.isBytes(1) || (field.number == 1 && kind == FloatList && field.type == wire::Type::Fixed32))
            return appendContent(kind, field.bytes, items);
        if (field.number == 1 && kind == Int64List && field.type == wire::Type::Varint)
            items.append(bytesOf(field.varint));
        return true;
    });
}

/// A Feature in any spelling: lists of one kind join, and another kind replaces them.
struct FeatureParts {
    unsigned kind = NoList;
    absl::InlinedVector<std::string_view, 1> lists;

    bool merge(std::string_view feature)
    {
        const unsigned first = feature.empty() ? 0U : static_cast<std::uint8_t>(feature[0]) >> 3;
        if (std::string_view list; first - 1 < Int64List && takeTagged(feature, bytesTag(first), list))
            add(first, list);
        return wire::forEachField(feature, [this](const wire::Field& field) {
            if (field.type == wire::Type::Bytes && field.number <= Int64List)
                add(field.number, field.bytes);
            return true;
        });
    }

    void add(unsigned ownKind, std::string_view list)
    {
        if (kind != ownKind && !lists.empty())
            lists.clear();
        kind = ownKind;
        lists.push_back(list);
    }

    bool appendTo(Buffer& items) const
    {
        return std::ranges::all_of(lists, [&](std::string_view list) { return appendAnyList(kind, list, items); });
    }
};

/// Calls `takeValue` for each value of a map entry, and returns its key; nothing if it is malformed.
template <typename TakeValue>
std::optional<std::string_view> readEntry(std::string_view entry, TakeValue takeValue)
{
    std::string_view key;
    if (std::string_view value;
        takeTagged(entry, bytesTag(1), key) && takeTagged(entry, bytesTag(2), value) && !takeValue(value))
        return std::nullopt;
    const bool whole = wire::forEachField(entry, [&](const wire::Field& field) {
        if (field.isBytes(1))
            key = field.bytes;
        return !field.isBytes(2) || takeValue(field.bytes);
    });
    return whole ? std::optional(key) : std::nullopt;
}

/// Before any of them becomes a column, since they would crowd out those of every later record.
void refuseTooManyFeatures(std::string_view payload)
{
    std::size_t count = 0;
    wire::forEachField(payload, [&count](const wire::Field& map) {
        return wire::forEachField(map.bytes, [&count](const wire::Field&) { return ++count <= maxColumns; });
    });
    if (count > maxColumns && exampleLikeness(payload) != ExampleLikeness::No)
        throw PastLimit("the record has more features than the limit of {}", grouped(maxColumns));
}

} // namespace

ExampleDecoder::Slot& ExampleDecoder::slotFor(std::string_view key)
{
    if (const auto found = m_byName.find(key); found != m_byName.end())
        return *found->second;
    if (!wants(key) && m_slots.size() >= maxColumns)
        return m_unwanted;
    Slot& added = m_slots.emplace_back(Slot{.wanted = wants(key), .name = std::string(key)});
    m_byName.emplace(added.name, &added);
    return added;
}

[[gnu::always_inline]] inline Column& ExampleDecoder::beginCell(Row row, Slot& slot, unsigned kind)
{
    if (slot.seenIn == m_serial) [[unlikely]] { // Of two entries with one key, the later counts.
        for (Column* earlier : slot.columns) {
            if (earlier)
                earlier->dropRow(row);
        }
    }
    slot.seenIn = m_serial;
    if (!slot.columns[kind]) [[unlikely]]
        slot.columns[kind] = column(slot.name, dtypeOfList[kind]);
    return *slot.columns[kind];
}

bool ExampleDecoder::decode(Row row, const RecordOrigin& /*origin*/, std::span<const std::string_view> frames)
{
    ++m_serial;
    const std::string_view payload = frames.front();
    std::string_view rest = payload;
    if (payload.size() > 4 * maxColumns) [[unlikely]]
        refuseTooManyFeatures(payload);
    if (std::string_view features; takeTagged(rest, bytesTag(1), features) && rest.empty()) [[likely]]
        return addFeatures(row, features);

    // The context goes first, since a feature list's name depends on it.
    bool hasKnownField = payload.empty();
    const auto addContext = [&](const wire::Field& field) {
        hasKnownField |= field.isBytes(1) || field.isBytes(2);
        return !field.isBytes(1) || addFeatures(row, field.bytes);
    };
    const auto addLists = [&](const wire::Field& field) {
        return !field.isBytes(2) || wire::forEachField(field.bytes, [&](const wire::Field& entry) {
            return !entry.isBytes(1) || addFeatureList(row, entry.bytes);
        });
    };
    return wire::forEachField(payload, addContext) && wire::forEachField(payload, addLists) && hasKnownField;
}

[[gnu::always_inline]] inline bool ExampleDecoder::addRun(Row row, Slot& slot, const ShortEntry& entry)
{
    if (!slot.wanted) {
        slot.seenIn = m_serial;
        return true;
    }
    Column& cells = beginCell(row, slot, entry.kind());
    const auto addItem = [&](auto item) {
        cells.items().append(bytesOf(item));
        cells.endCell(row);
        return true;
    };
    const std::string_view run = entry.run();
    if (entry.kind() == FloatList && run.size() == sizeof(float))
        return addItem(load<float>(run.data()));
    if (entry.kind() == BytesList)
        return addItem(run);
    if (const auto integer = entry.kind() == Int64List ? soleVarint(run) : std::nullopt)
        return addItem(*integer);
    const bool isWhole = appendContent(entry.kind(), run, cells.items());
    cells.endCell(row);
    return isWhole;
}

[[gnu::flatten]] bool ExampleDecoder::addFeatures(Row row, std::string_view features)
{
    while (true) {
        while (ShortEntry::mayStart(features)) {
            const ShortEntry entry(features.data());
            Slot* const slot = m_known.find(entry);
            if (!slot) [[unlikely]]
                break;
            if (!addRun(row, *slot, entry)) [[unlikely]]
                return false;
            features.remove_prefix(entry.size());
        }
        if (features.empty())
            return true;
        if (!addField(row, features))
            return false;
    }
}

/// Takes the first field of a Features message, however it is spelt.
[[gnu::noinline]] bool ExampleDecoder::addField(Row row, std::string_view& features)
{
    const std::string_view start = features;
    std::string_view entry;
    if (!takeTagged(features, bytesTag(1), entry)) {
        const std::optional<wire::Field> field = wire::takeField(features);
        if (!field || !field->isBytes(1))
            return field && field->type != wire::Type::EndGroup;
        entry = field->bytes;
    }
    FeatureParts feature;
    const auto key = readEntry(entry, [&feature](std::string_view value) { return feature.merge(value); });
    if (!key)
        return false;
    Slot& slot = slotFor(*key);
    if (&slot != &m_unwanted && ShortEntry::mayStart(start) && ShortEntry(start.data()).isSpeltAsUsual())
        m_known.add(ShortEntry(start.data()), slot);
    if (!slot.wanted) {
        slot.seenIn = m_serial;
        return true;
    }
    Column& cells = beginCell(row, slot, feature.kind);
    const bool isWhole = feature.appendTo(cells.items());
    cells.endCell(row);
    return isWhole;
}

bool ExampleDecoder::addFeatureList(Row row, std::string_view entry)
{
    std::vector<FeatureParts> steps;
    const auto key = readEntry(entry, [&steps](std::string_view list) {
        return wire::forEachField(
            list, [&](const wire::Field& step) { return !step.isBytes(1) || steps.emplace_back().merge(step.bytes); });
    });
    if (!key)
        return false;
    Slot* slot = &slotFor(*key);
    if (slot->seenIn == m_serial && slot->listIn != m_serial)
        slot = &slotFor(fmt::format("{}[]", *key));
    if (!slot->wanted)
        return true;
    slot->listIn = m_serial;

    // Steps of different kinds go to a column each, in which the other steps are empty.
    unsigned kinds = 0;
    for (const FeatureParts& step : steps)
        kinds |= step.kind == NoList ? 0 : 1U << step.kind;
    for (kinds = std::max(kinds, 1U << NoList); kinds != 0; kinds &= kinds - 1) {
        const auto kind = static_cast<unsigned>(std::countr_zero(kinds));
        Column& cells = beginCell(row, *slot, kind);
        const std::size_t before = cells.values().size;
        Layout layout;
        std::vector<std::int64_t>& splits = layout.splits.emplace_back(1, 0);
        splits.reserve(steps.size() + 1);
        for (const FeatureParts& step : steps) {
            if (step.kind == kind && !step.appendTo(cells.items()))
                return false;
            splits.push_back(static_cast<std::int64_t>(cells.values().size - before));
        }
        layout.shape = {splits.back()};
        cells.endCell(row, std::move(layout));
        slot->seenIn = std::has_single_bit(kinds) ? m_serial : 0;
    }
    return true;
}

ExampleLikeness exampleLikeness(std::string_view payload)
{
    const auto isFeature = [](std::string_view feature) {
        FeatureParts parts;
        Buffer items;
        return parts.merge(feature) && parts.appendTo(items) && (parts.kind != NoList || feature.empty());
    };
    const auto isFeatureList = [&](std::string_view list) {
        return wire::forEachField(list,
                                  [&](const wire::Field& step) { return step.isBytes(1) && isFeature(step.bytes); });
    };
    auto likeness = ExampleLikeness::Empty;
    bool hasOtherFields = false;
    const bool fits = wire::forEachField(payload, [&](const wire::Field& field) {
        const bool isLists = field.isBytes(2);
        if (!field.isBytes(1) && !isLists)
            return hasOtherFields = true;
        return wire::forEachField(field.bytes, [&](const wire::Field& entry) {
            bool hasValue = false;
            const auto takeValue = [&](std::string_view value) {
                return hasValue = isLists ? isFeatureList(value) : isFeature(value);
            };
            likeness = std::max(likeness, isLists ? ExampleLikeness::SequenceExample : ExampleLikeness::Example);
            return entry.isBytes(1) && readEntry(entry.bytes, takeValue) && hasValue;
        });
    });
    return fits && (likeness != ExampleLikeness::Empty || !hasOtherFields) ? likeness : ExampleLikeness::No;
}

Record decodeExample(std::string_view payload)
{
    ExampleDecoder decoder(ColumnChoice::all());
    Batch batch{.records = {{}}};
    decoder.addRecord(0, {}, std::span(&payload, 1));
    decoder.endBatch(batch);
    return Record::copyOf(batch, 0);
}

} // namespace tensorscope
