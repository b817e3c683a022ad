#include "model/formats/pytorch/pickle.h"

#include "model/data/text.h"
#include <absl/container/flat_hash_map.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

/// Under the names of Python's pickletools.
enum class Opcode : unsigned char {
    Mark = '(',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    Dup = '2',
    Float = 'F',
    Int = 'I',
    BinInt = 'J',
    BinInt1 = 'K',
    Long = 'L',
    BinInt2 = 'M',
    None = 'N',
    PersId = 'P',
    BinPersId = 'Q',
    Reduce = 'R',
    String = 'S',
    BinString = 'T',
    ShortBinString = 'U',
    Unicode = 'V',
    BinUnicode = 'X',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Dict = 'd',
    EmptyDict = '}',
    Appends = 'e',
    Get = 'g',
    BinGet = 'h',
    Inst = 'i',
    LongBinGet = 'j',
    List = 'l',
    EmptyList = ']',
    Obj = 'o',
    Put = 'p',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    EmptyTuple = ')',
    SetItems = 'u',
    BinFloat = 'G',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    Proto = 0x80,
    NewObj,
    Ext1,
    Ext2,
    Ext4,
    Tuple1,
    Tuple2,
    Tuple3,
    NewTrue,
    NewFalse,
    Long1,
    Long4,
    ShortBinUnicode,
    BinUnicode8,
    BinBytes8,
    EmptySet,
    AddItems,
    FrozenSet,
    NewObjEx,
    StackGlobal,
    Memoize,
    Frame,
    ByteArray8,
};

} // namespace

const Pickled& Pickled::item(std::size_t position) const
{
    if (position >= items.size())
        throw Damage("its description in the pickle is incomplete");
    return *items[position];
}

std::int64_t Pickled::asInteger() const
{
    if (kind != Kind::Integer)
        throw Damage("its description in the pickle lacks a number");
    return integer;
}

const Pickled* Pickled::find(std::string_view key) const
{
    for (const auto& [own, value] : entries) {
        if (own->kind == Kind::Text && own->text == key)
            return value;
    }
    return nullptr;
}

class Pickle::Machine {
public:
    Machine(Pickle& pickle, ByteCursor& cursor) : m_pickle(pickle), m_cursor(cursor), m_start(cursor.position()) {}

    const Pickled* run(const Progress& progress)
    {
        for (auto opcode = m_cursor.take<Opcode>(); opcode != Opcode::Stop; opcode = m_cursor.take<Opcode>()) {
            progress.throwIfCancelled();
            requireRoom(0);
            if (!pushPlainValue(opcode) && !buildContainer(opcode) && !buildObject(opcode) && !moveValues(opcode))
                throw Damage("its pickle has the unknown opcode {:#04x} at offset {}", static_cast<int>(opcode),
                             m_cursor.position() - 1);
        }
        return &pop();
    }

private:
    using Kind = Pickled::Kind;

    bool pushPlainValue(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case None: push({}); break;
        case NewTrue:
        case NewFalse: push({.kind = Kind::Bool, .integer = opcode == NewTrue ? 1 : 0}); break;
        case BinInt: pushInteger(m_cursor.take<std::int32_t>()); break;
        case BinInt1: pushInteger(m_cursor.take<std::uint8_t>()); break;
        case BinInt2: pushInteger(m_cursor.take<std::uint16_t>()); break;
        case Long1: pushLong(take(m_cursor.take<std::uint8_t>())); break;
        case Long4: pushLong(take(m_cursor.take<std::uint32_t>())); break;
        case Int:
        case Long:
        case Float: pushWrittenNumber(takeLine(), opcode); break;
        case BinFloat:
            push({.kind = Kind::Float,
                  .real = std::bit_cast<double>(__builtin_bswap64(m_cursor.take<std::uint64_t>()))});
            break;
        case String: pushQuoted(takeLine()); break;
        case Unicode: pushText(Kind::Text, takeLine()); break;
        case ShortBinString:
        case ShortBinUnicode: pushText(Kind::Text, take(m_cursor.take<std::uint8_t>())); break;
        case BinString:
        case BinUnicode: pushText(Kind::Text, take(m_cursor.take<std::uint32_t>())); break;
        case BinUnicode8: pushText(Kind::Text, take(m_cursor.take<std::uint64_t>())); break;
        case ShortBinBytes: pushText(Kind::Bytes, take(m_cursor.take<std::uint8_t>())); break;
        case BinBytes: pushText(Kind::Bytes, take(m_cursor.take<std::uint32_t>())); break;
        case BinBytes8:
        case ByteArray8: pushText(Kind::Bytes, take(m_cursor.take<std::uint64_t>())); break;
        default: return false;
        }
        return true;
    }

    bool buildContainer(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case EmptyList:
        case EmptyTuple:
        case EmptySet: push({.kind = Kind::List}); break;
        case EmptyDict: push({.kind = Kind::Dict}); break;
        case Tuple1: push({.kind = Kind::List, .items = popLast(1)}); break;
        case Tuple2: push({.kind = Kind::List, .items = popLast(2)}); break;
        case Tuple3: push({.kind = Kind::List, .items = popLast(3)}); break;
        case List:
        case Tuple:
        case FrozenSet: push({.kind = Kind::List, .items = popToMark()}); break;
        case Dict: {
            const std::vector<const Pickled*> values = popToMark();
            push({.kind = Kind::Dict});
            addEntries(values);
            break;
        }
        case Append: addItems(popLast(1)); break;
        case Appends:
        case AddItems: addItems(popToMark()); break;
        case SetItem: addEntries(popLast(2)); break;
        case SetItems: addEntries(popToMark()); break;
        default: return false;
        }
        return true;
    }

    bool buildObject(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case Global: pushGlobalFromLines(); break;
        case StackGlobal: {
            const std::vector<const Pickled*> names = popLast(2);
            pushText(Kind::Global, fmt::format("{:.1000}.{:.1000}", names[0]->text, names[1]->text));
            break;
        }
        case Ext1:
        case Ext2:
        case Ext4:
            m_cursor.skip(1U << (static_cast<int>(opcode) - static_cast<int>(Ext1)));
            pushText(Kind::Global, "a registered extension");
            break;
        case NewObjEx: pop(); [[fallthrough]]; // Its keyword arguments.
        case NewObj:
        case Reduce: {
            const std::vector<const Pickled*> parts = popLast(2);
            pushCall(*parts[0], parts[1]->items);
            break;
        }
        case Inst: {
            pushGlobalFromLines();
            const Pickled& type = pop();
            pushCall(type, popToMark());
            break;
        }
        case Obj: {
            const Pickled all{.items = popToMark()};
            const Pickled& type = all.item(0);
            pushCall(type, {all.items.begin() + 1, all.items.end()});
            break;
        }
        case Build: {
            const Pickled* state = &pop();
            top().state = state;
            break;
        }
        case PersId: pushText(Kind::Persistent, takeLine()); break;
        case BinPersId: push({.kind = Kind::Persistent, .items = counted(pop().items)}); break;
        default: return false;
        }
        return true;
    }

    bool moveValues(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case Proto: m_cursor.skip(1); break;
        case Frame: m_cursor.skip(8); break;
        case Mark: m_marks.push_back(m_stack.size()); break;
        case PopMark: popToMark(); break;
        case Pop:
            if (!m_marks.empty() && m_marks.back() == m_stack.size())
                m_marks.pop_back();
            else
                pop();
            break;
        case Dup: m_stack.push_back(&top()); break;
        case Memoize: remember(m_memo.size()); break;
        case Put: remember(takeWrittenIndex()); break;
        case BinPut: remember(m_cursor.take<std::uint8_t>()); break;
        case LongBinPut: remember(m_cursor.take<std::uint32_t>()); break;
        case Get: recall(takeWrittenIndex()); break;
        case BinGet: recall(m_cursor.take<std::uint8_t>()); break;
        case LongBinGet: recall(m_cursor.take<std::uint32_t>()); break;
        default: return false;
        }
        return true;
    }

    void requireRoom(std::uint64_t bytes) const
    {
        if (bytes > maxPickleBytes || m_cursor.position() - m_start + bytes > maxPickleBytes)
            throw PastLimit("its pickle is past the limit of {} MiB, apart from the tensors", maxPickleBytes / MiB);
        const std::size_t most =
            std::max({m_pickle.m_values.size(), m_stack.size(), m_marks.size(), m_memo.size(), m_copiedItems / 4});
        if (most > maxPickleValues)
            throw PastLimit("its pickle holds more than the limit of {} values", grouped(maxPickleValues));
    }

    std::string_view take(std::uint64_t count)
    {
        m_cursor.require(count);
        requireRoom(count);
        return m_cursor.take(count);
    }

    std::string takeLine()
    {
        std::string line;
        for (char next = m_cursor.take<char>(); next != '\n'; next = take(1).front())
            line += next;
        return line;
    }

    std::uint64_t takeWrittenIndex()
    {
        std::uint64_t index = 0;
        if (!absl::SimpleAtoi(takeLine(), &index))
            throw malformed();
        return index;
    }

    Damage malformed() const { return Damage("its pickle is malformed before offset {}", m_cursor.position()); }

    void push(Pickled value) { m_stack.push_back(&m_pickle.m_values.emplace_back(std::move(value))); }
    void pushInteger(std::int64_t value) { push({.kind = Kind::Integer, .integer = value}); }
    void pushText(Kind kind, std::string_view text)
    {
        push({.kind = kind, .text = m_pickle.m_texts.emplace_back(text)});
    }

    void pushQuoted(const std::string& quoted)
    {
        std::string text;
        if (quoted.size() < 2 || !absl::CUnescape(quoted.substr(1, quoted.size() - 2), &text))
            throw malformed();
        pushText(Kind::Text, text);
    }

    /// Two's complement, with the lowest byte first. One past 64 bits stays as those bytes.
    void pushLong(std::string_view bytes)
    {
        if (bytes.size() > sizeof(std::int64_t))
            return pushText(Kind::Bytes, bytes);
        std::int64_t value = !bytes.empty() && (bytes.back() & 0x80) != 0 ? -1 : 0;
        bytes.copy(reinterpret_cast<char*>(&value), bytes.size());
        pushInteger(value);
    }

    void pushWrittenNumber(const std::string& line, Opcode opcode)
    {
        Pickled number{.kind = line == "00" || line == "01" ? Kind::Bool : Kind::Integer};
        if (opcode == Opcode::Float && absl::SimpleAtod(line, &number.real))
            number.kind = Kind::Float;
        else if (!absl::SimpleAtoi(line.substr(0, line.find('L')), &number.integer))
            return pushText(Kind::Text, line);
        push(number);
    }

    void pushGlobalFromLines()
    {
        const std::string module = takeLine();
        pushText(Kind::Global, module + "." + takeLine());
    }

    void pushCall(const Pickled& callee, const std::vector<const Pickled*>& arguments)
    {
        push({.kind = Kind::Call, .text = callee.kind == Kind::Global ? callee.text : "", .items = counted(arguments)});
    }

    /// A long list that is remembered could else be copied again for every few bytes.
    const std::vector<const Pickled*>& counted(const std::vector<const Pickled*>& copied)
    {
        m_copiedItems += copied.size();
        return copied;
    }

    void addItems(const std::vector<const Pickled*>& values)
    {
        std::ranges::copy(counted(values), std::back_inserter(top().items));
    }

    void addEntries(const std::vector<const Pickled*>& values)
    {
        if (counted(values).size() % 2 != 0)
            throw malformed();
        for (std::size_t i = 0; i < values.size(); i += 2)
            top().entries.emplace_back(values[i], values[i + 1]);
    }

    std::size_t floor() const { return m_marks.empty() ? 0 : m_marks.back(); }

    Pickled& top()
    {
        if (m_stack.size() <= floor())
            throw malformed();
        return *m_stack.back();
    }

    Pickled& pop()
    {
        Pickled& value = top();
        m_stack.pop_back();
        return value;
    }

    std::vector<const Pickled*> popLast(std::size_t count)
    {
        if (m_stack.size() < floor() + count)
            throw malformed();
        std::vector<const Pickled*> values(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return values;
    }

    std::vector<const Pickled*> popToMark()
    {
        if (m_marks.empty())
            throw malformed();
        std::vector<const Pickled*> values = popLast(m_stack.size() - floor());
        m_marks.pop_back();
        return values;
    }

    void remember(std::uint64_t index) { m_memo[index] = &top(); }

    void recall(std::uint64_t index)
    {
        const auto found = m_memo.find(index);
        if (found == m_memo.end())
            throw malformed();
        m_stack.push_back(found->second);
    }

    Pickle& m_pickle;
    ByteCursor& m_cursor;
    std::uint64_t m_start;
    std::vector<Pickled*> m_stack;
    std::vector<std::size_t> m_marks;
    absl::flat_hash_map<std::uint64_t, Pickled*> m_memo;
    std::size_t m_copiedItems = 0;
};

Pickle::Pickle(ByteCursor& cursor, const Progress& progress) : m_root(Machine(*this, cursor).run(progress)) {}

} // namespace tensorscope
