#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace tensorscope {

/// A failure that the user can act on. The text is complete: what failed, why, and what to try.
class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...))
    {
    }
};

/// Stored bytes are not what their format promises. Readers turn this into a Problem and go on with the rest.
class Damage : public Error {
public:
    using Error::Error;
};

/// Stored bytes may well be right, but are past a limit of ours. Unlike other Damage, it does not suggest that they
/// are of another type.
class PastLimit : public Damage {
public:
    using Damage::Damage;
};

/// An Error that lists choices on lines of their own. Its text is already safe to print.
class ChoiceNeeded : public Error {
public:
    explicit ChoiceNeeded(const std::string& text) : Error("{}", text) {}
};

/// Unwinds work that is no longer wanted. It is not a failure, so it is no Error.
class Cancelled : public std::exception {};

} // namespace tensorscope
