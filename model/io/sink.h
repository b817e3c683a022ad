#pragma once

#include "model/io/descriptor.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace tensorscope {

/// Where bytes are written, in order. A write that fails throws Error.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void write(std::string_view bytes) = 0;
};

/// Writes to a descriptor: a file, a pipe or a terminal.
class FileSink final : public Sink {
public:
    /// A new file, or something that others may write to as well: a pipe, a device or standard output.
    enum class Target : std::uint8_t { OwnFile, Shared };

    /// `name` is what errors call it.
    FileSink(Descriptor descriptor, std::string name, Target target = Target::OwnFile);
    static FileSink standardOutput();

    void write(std::string_view bytes) override;
    /// Replaces bytes written earlier.
    void overwrite(std::uint64_t offset, std::string_view bytes);
    bool canRestart() const { return m_target == Target::OwnFile; }
    /// Empties the file.
    void restart();
    /// Closes the descriptor and reports the failures that network file systems keep until then.
    void close();

    std::uint64_t size() const { return m_size; }

private:
    [[noreturn]] void fail() const;

    Descriptor m_descriptor;
    std::string m_name;
    Target m_target;
    std::uint64_t m_size = 0;
    std::uint64_t m_sentToDisk = 0;
};

class StringSink final : public Sink {
public:
    void write(std::string_view bytes) override { m_text += bytes; }
    const std::string& text() const { return m_text; }

private:
    std::string m_text;
};

} // namespace tensorscope
