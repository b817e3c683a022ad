#pragma once

#include "model/data/json.h"
#include "model/io/progress.h"
#include "model/io/sink.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace tensorscope::cli {

/// Results on standard output and messages on standard error, with a progress bar there if it is a terminal.
class Terminal final : public Sink {
public:
    explicit Terminal(const Progress& progress);
    ~Terminal() override;

    /// Bytes that are already safe to print. Throws Cancelled once the pipe has closed, which ends a stream of them.
    void write(std::string_view bytes) override;
    /// The same for a verdict, whose status must still be given.
    void put(std::string_view bytes);
    void printLine(std::string_view text);
    void print(const Json& json);
    void flush();

    /// One line, with its control characters escaped.
    void tell(std::string_view message);
    /// Lines that are already safe to print.
    void tellLines(std::string_view lines);

private:
    void drawBar(const Progress& progress, const std::stop_token& stop);
    void eraseBar();
    void send(std::string_view bytes);

    FileSink m_output = FileSink::standardOutput();
    std::string m_pending;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    bool m_isBarShown = false;
    bool m_isLineOpen = false;
    bool m_isPipeClosed = false;
    std::jthread m_barThread;
};

} // namespace tensorscope::cli
