#pragma once

#include "model/formats/example/short_entry.h"
#include "model/formats/framing/payload_decoder.h"

#include <deque>

namespace tensorscope {

/// Decodes Examples and SequenceExamples without copying strings, by the rules of the protobuf library.
class ExampleDecoder : public PayloadDecoder {
public:
    using PayloadDecoder::PayloadDecoder;

protected:
    bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames) override;

private:
    /// What is known about one key.
    struct Slot {
        std::uint64_t seenIn = 0; ///< The serial number of the last record that had it.
        std::uint64_t listIn = 0; ///< The same for having it as a feature list.
        bool wanted = false;
        std::array<Column*, 4> columns{}; ///< By the field number of the kind of list; 0 for none.
        std::string name;
    };

    bool addFeatures(Row row, std::string_view features);
    bool addRun(Row row, Slot& slot, const ShortEntry& entry);
    bool addField(Row row, std::string_view& features);
    bool addFeatureList(Row row, std::string_view entry);
    Slot& slotFor(std::string_view key);
    Column& beginCell(Row row, Slot& slot, unsigned kind);

    std::deque<Slot> m_slots;
    absl::flat_hash_map<std::string_view, Slot*> m_byName;
    KnownEntries<Slot> m_known;
    Slot m_unwanted;
    std::uint64_t m_serial = 0;
};

enum class ExampleLikeness : std::uint8_t { No, Empty, Example, SequenceExample };

/// Much that is not an Example parses as one, so this asks for its inner structure too.
ExampleLikeness exampleLikeness(std::string_view payload);

/// The features of one serialized Example or SequenceExample.
Record decodeExample(std::string_view payload);

} // namespace tensorscope
