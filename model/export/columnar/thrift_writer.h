#pragma once

#include "model/io/wire.h"
#include <functional>
#include <vector>

namespace tensorscope {

/// Writes one struct in Thrift's compact protocol. Fields go by their numbers, which must rise.
class ThriftWriter {
public:
    using Fill = std::function<void(ThriftWriter&)>;

    static void write(Buffer& out, const Fill& fill);

    ThriftWriter& flag(int field, bool value);
    ThriftWriter& int8(int field, std::int8_t value);
    ThriftWriter& int32(int field, std::int64_t value);
    ThriftWriter& int64(int field, std::uint64_t value);
    ThriftWriter& bytes(int field, std::string_view value);
    ThriftWriter& child(int field, const Fill& fill = {});
    ThriftWriter& int32s(int field, std::initializer_list<int> values);
    ThriftWriter& strings(int field, const std::vector<std::string>& values);
    /// `written` is that many structs, one after another.
    ThriftWriter& children(int field, std::size_t count, std::string_view written);

private:
    enum class Type : std::uint8_t {
        True = 1,
        False = 2,
        Int8 = 3,
        Int32 = 5,
        Int64 = 6,
        Bytes = 8,
        List = 9,
        Struct = 12
    };

    explicit ThriftWriter(Buffer& out) : m_out(out) {}
    void start(int field, Type type);
    void startList(int field, Type type, std::size_t count);
    void number(std::int64_t value);
    void sized(std::string_view value);

    Buffer& m_out;
    int m_field = 0;
};

} // namespace tensorscope
