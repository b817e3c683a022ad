#include "model/io/helper_process.h"

#include "model/io/module.h"
#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace tensorscope {

HelperProcess::HelperProcess(std::string_view name)
{
    std::array<int, 2> ends = {-1, -1};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error("The part of Tensorscope for {} cannot be started: {}.", name, lastSystemError());
    m_socket = Descriptor(ends[0]);
    const Descriptor itsEnd(ends[1]);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, itsEnd.number(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, itsEnd.number(), STDOUT_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::string program = moduleFolder() / name;
    const std::array<char*, 2> arguments = {program.data(), nullptr};
    const int failure = ::posix_spawn(&m_id, program.c_str(), &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw Error("The part of Tensorscope for {} cannot be started: {}. Install it again.", name,
                    std::generic_category().message(failure));
}

HelperProcess::~HelperProcess()
{
    ::kill(m_id, SIGKILL);
    while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void HelperProcess::send(std::string_view bytes) const
{
    while (!bytes.empty()) {
        const ssize_t sent = ::send(m_socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

std::optional<Buffer> HelperProcess::receive(std::size_t count, const Progress& progress) const
{
    constexpr int patienceMs = 20;
    Buffer bytes(count);
    for (std::size_t done = 0; done < count;) {
        progress.throwIfCancelled();
        pollfd waited = {.fd = m_socket.number(), .events = POLLIN};
        if (::poll(&waited, 1, patienceMs) <= 0)
            continue;
        const ssize_t received = ::recv(m_socket.number(), bytes.data() + done, count - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return std::nullopt;
        done += std::max<ssize_t>(received, 0);
    }
    return bytes;
}

} // namespace tensorscope
