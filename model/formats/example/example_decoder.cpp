#include "model/formats/example/example_decoder.h"

#include "model/data/simd/conversions.h"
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

/// `readable` is the end of the memory around `packed`.
[[gnu::always_inline]] inline bool appendIntegers(std::string_view packed, const char* readable, Buffer& items)
{
    // One value is the commonest case, and a loop over its bytes would mispredict its length.
    if (packed.size() - 1 < 8 && readable - packed.data() >= 8) {
        const unsigned bits = 8 * packed.size();
        std::uint64_t word = load<std::uint64_t>(packed.data()) & (~std::uint64_t{0} >> (64 - bits));
        if (std::countr_zero(~word & 0x8080808080808080) + 1U == bits) {
            word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
            word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
            word = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
            items.append(bytesOf(word));
            return true;
        }
    }
    return simd::decodeVarints(packed, items);
}

[[gnu::always_inline]] inline bool appendContent(unsigned kind, std::string_view content, const char* readable,
                                                 Buffer& items)
{
    if (kind == Int64List)
        return appendIntegers(content, readable, items);
    if (kind == BytesList)
        items.append(bytesOf(content));
    else if (content.size() == sizeof(float))
        std::memcpy(items.extend(sizeof(float)), content.data(), sizeof(float));
    else if (content.size() % sizeof(float) == 0)
        items.append(content);
    else
        return false;
    return true;
}

[[gnu::noinline]] bool appendAnyList(unsigned kind, std::string_view list, Buffer& items)
{
    for (std::string_view content; takeTagged(list, bytesTag(1), content);) {
        if (!appendContent(kind, content, content.data(), items))
            return false;
    }
    return wire::forEachField(list, [&](const wire::Field& field) {
        if (field.isBytes(1) || (field.number == 1 && kind == FloatList && field.type == wire::Type::Fixed32))
            return appendContent(kind, field.bytes, field.bytes.data(), items);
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
        return wire::forEachField(feature, [this](const wire::Field& field) {
            if (field.type == wire::Type::Bytes && field.number <= Int64List) {
                if (std::exchange(kind, field.number) != field.number)
                    lists.clear();
                lists.push_back(field.bytes);
            }
            return true;
        });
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
    const bool whole = wire::forEachField(entry, [&](const wire::Field& field) {
        if (field.isBytes(1))
            key = field.bytes;
        return !field.isBytes(2) || takeValue(field.bytes);
    });
    return whole ? std::optional(key) : std::nullopt;
}

std::size_t slotHash(std::uint64_t head, std::uint64_t tail, std::size_t size)
{
    const auto product =
        static_cast<unsigned __int128>(head ^ 0x9e3779b97f4a7c15) * ((tail + size) ^ 0xd6e8feb86659fd93);
    return static_cast<std::size_t>(product >> 64) ^ static_cast<std::size_t>(product);
}

} // namespace

ExampleDecoder::ExampleDecoder(const ColumnChoice& choice) : PayloadDecoder(choice), m_table(1024) {}

[[gnu::always_inline]] inline ExampleDecoder::Slot& ExampleDecoder::slotFor(std::string_view key, bool mayReadPast)
{
    constexpr std::size_t word = sizeof(std::uint64_t);
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    if (key.size() >= word) {
        head = load<std::uint64_t>(key.data());
        tail = load<std::uint64_t>(key.data() + key.size() - word);
        for (std::size_t i = word; i + word < key.size(); i += word) // Long keys often differ only in the middle.
            head = std::rotl(head, 23) * 0x9e3779b97f4a7c15 + load<std::uint64_t>(key.data() + i);
    } else if (mayReadPast) {
        head = load<std::uint64_t>(key.data()) & ((std::uint64_t{1} << (8 * key.size())) - 1);
    } else {
        key.copy(reinterpret_cast<char*>(&head), word);
    }
    for (std::size_t place = slotHash(head, tail, key.size());; ++place) {
        Slot* slot = m_table[place & (m_table.size() - 1)];
        if (!slot) [[unlikely]]
            return addSlot(key, head, tail);
        if (slot->head == head && slot->tail == tail && slot->size == key.size() &&
            (key.size() <= 2 * word || slot->name == key)) [[likely]]
            return *slot;
    }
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

[[gnu::flatten]] bool ExampleDecoder::addFeatures(Row row, std::string_view features)
{
    const char* const end = features.data() + features.size();
    for (std::string_view entry; takeTagged(features, bytesTag(1), entry);) {
        // Writers all spell an entry the same way: the key, then a Feature with one list.
        std::string_view rest = entry;
        std::string_view key;
        std::string_view feature;
        std::string_view list;
        const bool hasParts = takeTagged(rest, bytesTag(1), key) && takeTagged(rest, bytesTag(2), feature) &&
                              rest.empty() && !feature.empty();
        const unsigned kind = hasParts ? static_cast<std::uint8_t>(feature[0]) >> 3 : 0U;
        if (kind - 1 >= Int64List || !takeTagged(feature, bytesTag(kind), list) || !feature.empty()) [[unlikely]] {
            if (!addUnusualEntry(row, entry))
                return false;
            continue;
        }
        Slot& slot = slotFor(key, end - key.data() >= 8);
        if (!slot.wanted) {
            slot.seenIn = m_serial;
            continue;
        }
        Column& cells = beginCell(row, slot, kind);
        std::string_view content;
        rest = list;
        const bool isOneRun = takeTagged(rest, bytesTag(1), content) && rest.empty();
        if (!(isOneRun ? appendContent(kind, content, end, cells.items()) : appendAnyList(kind, list, cells.items())))
            return false;
        cells.endCell(row);
    }
    return features.empty() || wire::forEachField(features, [&](const wire::Field& field) {
               return !field.isBytes(1) || addUnusualEntry(row, field.bytes);
           });
}

[[gnu::noinline]] bool ExampleDecoder::addUnusualEntry(Row row, std::string_view entry)
{
    FeatureParts feature;
    const auto key = readEntry(entry, [&feature](std::string_view value) { return feature.merge(value); });
    if (!key)
        return false;
    Slot& slot = slotFor(*key, false);
    if (!slot.wanted) {
        slot.seenIn = m_serial;
        return true;
    }
    Column& cells = beginCell(row, slot, feature.kind);
    if (!feature.appendTo(cells.items()))
        return false;
    cells.endCell(row);
    return true;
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
    Slot* slot = &slotFor(*key, false);
    if (slot->seenIn == m_serial && slot->listIn != m_serial)
        slot = &slotFor(fmt::format("{}[]", *key), false);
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

[[gnu::noinline]] ExampleDecoder::Slot& ExampleDecoder::addSlot(std::string_view key, std::uint64_t head,
                                                                std::uint64_t tail)
{
    if (!wants(key) && m_slots.size() >= maxColumns)
        return m_unwanted;
    Slot& added = m_slots.emplace_back(
        Slot{.head = head, .tail = tail, .size = key.size(), .wanted = wants(key), .name = std::string(key)});
    const auto insert = [this](Slot& slot) {
        std::size_t place = slotHash(slot.head, slot.tail, slot.size);
        while (m_table[place & (m_table.size() - 1)])
            ++place;
        m_table[place & (m_table.size() - 1)] = &slot;
    };
    if (m_slots.size() * 8 <= m_table.size()) {
        insert(added);
    } else {
        m_table.assign(m_table.size() * 4, nullptr);
        std::ranges::for_each(m_slots, insert);
    }
    return added;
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
