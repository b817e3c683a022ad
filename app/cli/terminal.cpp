#include "app/cli/terminal.h"

#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/io/process.h"

namespace tensorscope::cli {

Terminal::Terminal(const Progress& progress)
{
    if (standardErrorIsTerminal())
        m_barThread = std::jthread([this, &progress](const std::stop_token& stop) { drawBar(progress, stop); });
}

Terminal::~Terminal()
{
    m_barThread = {};
    eraseBar();
}

void Terminal::write(std::string_view bytes)
{
    put(bytes);
    if (m_isPipeClosed)
        throw Cancelled();
}

void Terminal::send(std::string_view bytes)
try {
    if (!m_isPipeClosed)
        m_output.write(bytes);
} catch (const Cancelled&) {
    m_isPipeClosed = true;
}

void Terminal::put(std::string_view bytes)
{
    if (m_pending.size() + bytes.size() < 64 * KiB) {
        m_pending += bytes;
        return;
    }
    flush();
    const std::scoped_lock lock(m_mutex);
    eraseBar();
    send(bytes);
    m_isLineOpen = !bytes.ends_with('\n');
}

void Terminal::printLine(std::string_view text)
{
    put(printable(text) + '\n');
}

void Terminal::print(const Json& json)
{
    put(notation::dump(json) + '\n');
}

void Terminal::flush()
{
    const std::scoped_lock lock(m_mutex);
    eraseBar();
    m_isLineOpen = m_pending.empty() ? m_isLineOpen : !m_pending.ends_with('\n');
    send(std::exchange(m_pending, {}));
}

void Terminal::tell(std::string_view message)
{
    tellLines(printable(message));
}

void Terminal::tellLines(std::string_view lines)
{
    flush();
    std::fputs(fmt::format("tscope: {}\n", lines).c_str(), stderr);
}

void Terminal::drawBar(const Progress& progress, const std::stop_token& stop)
{
    using namespace std::chrono_literals;
    constexpr int width = 30;
    std::unique_lock lock(m_mutex);
    for (auto wait = 600ms; !m_wake.wait_for(lock, stop, wait, [&stop] { return stop.stop_requested(); });
         wait = 150ms) {
        if (m_isLineOpen)
            continue;
        const int filled = static_cast<int>(progress.fraction() * width);
        std::fputs(fmt::format("\r[{:#<{}}{:<{}}] {:3.0f}%", "", filled, "", width - filled, progress.fraction() * 100)
                       .c_str(),
                   stderr);
        m_isBarShown = true;
    }
}

void Terminal::eraseBar()
{
    if (m_isBarShown)
        std::fputs("\r\033[K", stderr);
    m_isBarShown = false;
}

} // namespace tensorscope::cli
