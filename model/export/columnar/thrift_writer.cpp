#include "model/export/columnar/thrift_writer.h"

namespace tensorscope {

void ThriftWriter::write(Buffer& out, const Fill& fill)
{
    ThriftWriter writer(out);
    if (fill)
        fill(writer);
    out.append('\0');
}

void ThriftWriter::start(int field, Type type)
{
    const int step = field - std::exchange(m_field, field);
    m_out.append(static_cast<char>((step <= 15 ? step << 4 : 0) | static_cast<int>(type)));
    if (step > 15)
        number(field);
}

void ThriftWriter::startList(int field, Type type, std::size_t count)
{
    start(field, Type::List);
    m_out.append(static_cast<char>(std::min<std::size_t>(count, 15) << 4 | static_cast<std::size_t>(type)));
    if (count >= 15)
        wire::appendVarint(m_out, count);
}

void ThriftWriter::number(std::int64_t value)
{
    wire::appendVarint(m_out, static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63));
}

void ThriftWriter::sized(std::string_view value)
{
    wire::appendVarint(m_out, value.size());
    m_out.append(value);
}

ThriftWriter& ThriftWriter::flag(int field, bool value)
{
    start(field, value ? Type::True : Type::False);
    return *this;
}

ThriftWriter& ThriftWriter::int8(int field, std::int8_t value)
{
    start(field, Type::Int8);
    m_out.append(static_cast<char>(value));
    return *this;
}

ThriftWriter& ThriftWriter::int32(int field, std::int64_t value)
{
    start(field, Type::Int32);
    number(value);
    return *this;
}

ThriftWriter& ThriftWriter::int64(int field, std::uint64_t value)
{
    start(field, Type::Int64);
    number(static_cast<std::int64_t>(value));
    return *this;
}

ThriftWriter& ThriftWriter::bytes(int field, std::string_view value)
{
    start(field, Type::Bytes);
    sized(value);
    return *this;
}

ThriftWriter& ThriftWriter::child(int field, const Fill& fill)
{
    start(field, Type::Struct);
    write(m_out, fill);
    return *this;
}

ThriftWriter& ThriftWriter::int32s(int field, std::initializer_list<int> values)
{
    startList(field, Type::Int32, values.size());
    for (const int value : values)
        number(value);
    return *this;
}

ThriftWriter& ThriftWriter::strings(int field, const std::vector<std::string>& values)
{
    startList(field, Type::Bytes, values.size());
    for (const std::string& value : values)
        sized(value);
    return *this;
}

ThriftWriter& ThriftWriter::children(int field, std::size_t count, std::string_view written)
{
    startList(field, Type::Struct, count);
    m_out.append(written);
    return *this;
}

} // namespace tensorscope
