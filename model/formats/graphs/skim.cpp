#include "model/formats/graphs/skim.h"

#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/byte_cursor.h"
#include "model/io/wire.h"
#include "proto/skimmed.pb.h"

namespace tensorscope {
namespace {

/// Copies the wanted fields into a small message of the same type.
class Skimmer {
public:
    Skimmer(const File& file, const Progress& progress) : m_file(file), m_cursor(file, progress) {}

    Buffer skim(const google::protobuf::Descriptor& type, std::uint64_t size, int depth)
    {
        Buffer kept;
        if (type.FindFieldByNumber(Located::kPlaceOffsetFieldNumber)) {
            appendNumber(kept, Located::kPlaceOffsetFieldNumber, m_cursor.position());
            appendNumber(kept, Located::kPlaceSizeFieldNumber, size);
        }
        if (size > m_cursor.left())
            note("the file is cut short, and what followed is lost");
        const std::uint64_t end = m_cursor.position() + std::min(size, m_cursor.left());
        try {
            if (depth >= wire::maxNesting - 1)
                throw PastLimit("messages are nested more than the limit of {} deep", wire::maxNesting);
            while (&type != Located::descriptor() && m_cursor.position() < end)
                skimField(type, end, depth, kept);
        } catch (const Damage& damage) {
            note(damage.what());
        }
        m_cursor.skip(end - std::min(end, m_cursor.position()));
        return kept;
    }

    std::optional<Problem> problem;

private:
    static void appendNumber(Buffer& out, std::uint64_t field, std::uint64_t value)
    {
        wire::appendVarint(out, field << 3);
        wire::appendVarint(out, value);
    }

    void note(const std::string& message)
    {
        if (!problem)
            problem = {.file = m_file.path(), .offset = m_cursor.position(), .message = message};
    }

    void skimField(const google::protobuf::Descriptor& type, std::uint64_t end, int depth, Buffer& kept)
    {
        const std::uint64_t tag = m_cursor.takeVarint();
        const std::uint64_t number = tag >> 3;
        const auto* field =
            number < Located::kPlaceOffsetFieldNumber ? type.FindFieldByNumber(static_cast<int>(number)) : nullptr;
        const auto form = static_cast<wire::Type>(tag & 7);
        const bool isSized = form == wire::Type::Bytes;
        const bool isFixed = form == wire::Type::Fixed32 || form == wire::Type::Fixed64;
        if (number == 0 || !(isSized || isFixed || form == wire::Type::Varint))
            throw Damage("a field is malformed, and what follows it in its message is lost");
        const std::uint64_t value = isFixed ? (form == wire::Type::Fixed32 ? 4 : 8) : m_cursor.takeVarint();
        if (form == wire::Type::Varint) {
            if (field)
                appendNumber(kept, number, value);
            return;
        }
        if (end < m_file.size() && (m_cursor.position() > end || value > end - m_cursor.position()))
            throw Damage("a field reaches past its message, and what follows it there is lost");
        if (!field)
            return m_cursor.skip(value);
        const bool isMessage = isSized && field->message_type();
        const Buffer inner = isMessage ? skim(*field->message_type(), value, depth + 1) : Buffer();
        const std::string_view content = isMessage ? inner.view() : m_cursor.take(value);
        wire::appendVarint(kept, tag);
        if (isSized)
            wire::appendVarint(kept, content.size());
        kept.append(content);
    }

    const File& m_file;
    ByteCursor m_cursor;
};

} // namespace

std::optional<Problem> skimMessage(const File& file, google::protobuf::Message& message, const Progress& progress)
{
    Skimmer skimmer(file, progress);
    if (!parseMessage(skimmer.skim(*message.GetDescriptor(), file.size(), 0).view(), message) && !skimmer.problem)
        return Problem{.file = file.path(), .message = "a field is malformed, and what follows it is lost"};
    return skimmer.problem;
}

void readLocatedMessage(const File& file, std::uint64_t offset, std::uint64_t size, google::protobuf::Message& message,
                        const Progress& progress)
{
    const Buffer bytes = file.read(offset, size, progress);
    if (bytes.size() < size)
        throw Damage("the file is cut short within it");
    if (!parseMessage(bytes.view(), message))
        throw Damage("its values are malformed");
}

} // namespace tensorscope
