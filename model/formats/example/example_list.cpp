#include "model/formats/example/example_list.h"

#include "model/io/wire.h"

namespace tensorscope {
namespace {

constexpr std::uint32_t documentsField = 1;
constexpr std::uint32_t contextField = 2;

void appendBytesField(Buffer& out, std::uint32_t number, std::string_view bytes)
{
    wire::appendVarint(out, number << 3 | static_cast<unsigned>(wire::Type::Bytes));
    wire::appendVarint(out, bytes.size());
    out.append(bytes);
}

/// Calls `visit` with each field of that number, while it returns true.
template <typename Visit>
bool forEachBytesField(std::string_view message, std::uint32_t number, Visit visit)
{
    return wire::forEachField(message,
                              [&](const wire::Field& field) { return !field.isBytes(number) || visit(field.bytes); });
}

/// Documents, gathered by feature.
class DocumentLists {
public:
    bool addDocument(std::string_view example)
    {
        ++m_documents;
        return forEachBytesField(example, 1, [this](std::string_view features) {
            return forEachBytesField(features, 1, [this](std::string_view entry) { return addEntry(entry); });
        });
    }

    /// As a FeatureLists message, in which a document without a feature is an empty step.
    Buffer serialized() const
    {
        constexpr std::size_t mostSteps = 64'000'000;
        if (m_lists.size() * m_documents > mostSteps)
            throw PastLimit("its documents times their different features are past the limit of 64 million");
        Buffer lists;
        for (const auto& [name, features] : m_lists) {
            Buffer steps;
            auto next = features.begin();
            for (std::size_t document = 1; document <= m_documents; ++document) {
                const bool hasIt = next != features.end() && next->first == document;
                appendBytesField(steps, 1, hasIt ? (next++)->second : std::string_view());
            }
            Buffer entry;
            appendBytesField(entry, 1, name);
            appendBytesField(entry, 2, steps.view());
            appendBytesField(lists, 1, entry.view());
        }
        return lists;
    }

private:
    bool addEntry(std::string_view entry)
    {
        std::string_view name;
        std::string_view feature;
        const bool isWhole = wire::forEachField(entry, [&](const wire::Field& field) {
            if (field.isBytes(1))
                name = field.bytes;
            else if (field.isBytes(2))
                feature = field.bytes;
            return true;
        });
        auto& features = m_lists[name];
        if (!features.empty() && features.back().first == m_documents) // Of two entries with one key, the later counts.
            features.pop_back();
        features.emplace_back(m_documents, feature);
        return isWhole;
    }

    std::size_t m_documents = 0;
    std::map<std::string_view, std::vector<std::pair<std::size_t, std::string_view>>> m_lists;
};

} // namespace

bool ExampleListDecoder::decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames)
{
    const auto sequence = std::make_shared<Buffer>();
    const auto addFeatures = [&sequence](std::string_view features) {
        appendBytesField(*sequence, 1, features);
        return true;
    };
    DocumentLists lists;
    const bool isWhole = wire::forEachField(frames.front(), [&](const wire::Field& field) {
        if (field.isBytes(contextField))
            return forEachBytesField(field.bytes, 1, addFeatures);
        return !field.isBytes(documentsField) || lists.addDocument(field.bytes);
    });
    if (!isWhole)
        return false;
    appendBytesField(*sequence, 2, lists.serialized().view());
    keepAlive(sequence);
    const std::string_view payload = sequence->view();
    return ExampleDecoder::decode(row, origin, std::span(&payload, 1));
}

bool isExampleList(std::string_view payload)
{
    bool hasFeatures = false;
    std::size_t contexts = 0;
    const bool fits = wire::forEachField(payload, [&](const wire::Field& field) {
        if (!field.isBytes(documentsField) && !field.isBytes(contextField))
            return false;
        const ExampleLikeness likeness = exampleLikeness(field.bytes);
        hasFeatures |= likeness == ExampleLikeness::Example;
        contexts += field.number == contextField ? 1 : 0;
        return likeness == ExampleLikeness::Example || likeness == ExampleLikeness::Empty;
    });
    return fits && hasFeatures && contexts <= 1;
}

} // namespace tensorscope
