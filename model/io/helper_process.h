#pragma once

#include "model/io/buffer.h"
#include "model/io/descriptor.h"
#include "model/io/progress.h"
#include <optional>

namespace tensorscope {

/// One of our own programs under modules/, which runs a library that a damaged file could crash or hang. It is talked
/// to through its standard input and output, and ends with this object.
class HelperProcess {
public:
    /// Throws Error if it cannot be started.
    explicit HelperProcess(std::string_view name);
    ~HelperProcess();

    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;

    /// Does nothing once it has ended.
    void send(std::string_view bytes) const;
    /// Nothing if it ends before it has written that many.
    std::optional<Buffer> receive(std::size_t count, const Progress& progress) const;

private:
    Descriptor m_socket;
    pid_t m_id = 0;
};

} // namespace tensorscope
