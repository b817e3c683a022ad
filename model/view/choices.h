#pragma once

#include "model/data/problem.h"

namespace tensorscope {

/// A column that is worked out from others.
struct Assignment {
    std::string column;
    std::string expression;

    /// "NAME=EXPR". These throw Error.
    static Assignment parse(const std::string& text);
    std::string text() const;
    bool operator==(const Assignment&) const = default;
};

struct SampleSize {
    std::uint64_t count = 0;
    std::optional<double> percent; ///< In place of a count.

    /// "1000" or "2.5%"
    static SampleSize parse(const std::string& text);
    std::string text() const;
    bool operator==(const SampleSize&) const = default;
};

/// A record that the user has singled out. Its fingerprint keeps the mark from passing to another if the files change.
struct Mark {
    RecordNumber number = 0;
    std::optional<std::uint64_t> fingerprint; ///< Unset where only a number has been typed.

    /// "17" or "17:00c0ffee00c0ffee"
    static Mark parse(const std::string& text);
    std::string text() const;
    auto operator<=>(const Mark&) const = default;
};

} // namespace tensorscope
