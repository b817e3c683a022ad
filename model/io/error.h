#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

namespace tensorscope {

/// The failures whose remedy depends on how the user works: by an option of tscope, or by a control of the window.
/// Each program words those itself. The text of any other says all that there is to say.
enum class ErrorCode : std::uint8_t {
    Other,
    ChoiceNeeded, ///< Each of the choices names one thing, in a shell's words.
    SplitNeeded,
    NoSplits,
    TypeNeeded,
    UnknownMessageType,
    BadDecoding, ///< Its subject is the decoding.
    TooManyColumns,
    OutputExists,
    FolderExists,
    OutputNeedsName,
    FormatNeeded, ///< Its choices are the formats.
    RenameNeeded,
    OneColumnNeeded,
    OneTensorNeeded,
    FewerColumnsNeeded,
    PythonNeeded,
    StepsNeeded,
    OutOfMemory,
};

/// What a program may want to know of an Error without taking its text apart.
struct ErrorFields {
    ErrorCode code = ErrorCode::Other;
    std::string subject; ///< Usually a path.
    std::vector<std::string> choices;
};

/// A failure that the user can act on. what() is its subject, if it has one, and its reason.
class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    explicit Error(fmt::format_string<Arguments...> reason, Arguments&&... arguments)
        : Error(ErrorFields(), reason, std::forward<Arguments>(arguments)...)
    {
    }

    template <typename... Arguments>
    Error(ErrorFields fields, fmt::format_string<Arguments...> reason, Arguments&&... arguments)
        : std::runtime_error(lead(fields) + fmt::format(reason, std::forward<Arguments>(arguments)...)),
          m_fields(std::move(fields))
    {
    }

    const ErrorFields& fields() const { return m_fields; }
    std::string reason() const { return what() + std::min(lead(m_fields).size(), std::string_view(what()).size()); }

private:
    static std::string lead(const ErrorFields& fields) { return fields.subject.empty() ? "" : fields.subject + ": "; }

    ErrorFields m_fields;
};

inline ErrorFields about(std::string subject, ErrorCode code = ErrorCode::Other)
{
    return {code, std::move(subject)};
}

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

/// Unwinds work that is no longer wanted. It is not a failure, so it is no Error.
class Cancelled : public std::exception {};

} // namespace tensorscope
