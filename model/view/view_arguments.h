#pragma once

#include "model/view/view_fields.h"

namespace tensorscope {

/// The options of a view that a command line has.
class GivenOptions {
public:
    /// Throws Error that names the option.
    void add(const ViewField& field, const std::string& argument);

    const View& values() const { return m_values; }
    const std::vector<const ViewField*>& fields() const { return m_fields; }

    /// A filter narrows that of `view`, and every other option replaces the view's.
    View over(View view) const;

private:
    View m_values;
    std::vector<const ViewField*> m_fields;
};

/// The view that some PATH arguments stand for: that of a view file, or else of just those paths. Throws Error.
View viewOfPaths(const std::vector<Path>& paths, const Progress& progress);

/// A tscope command as it is typed into a shell.
class CommandLine {
public:
    explicit CommandLine(std::string_view command) : m_words{"tscope", std::string(command)} {}

    CommandLine& addPath(const Path& path);
    /// Nothing, if the value is empty.
    CommandLine& add(std::string_view option, const std::string& value);
    CommandLine& addFlag(std::string_view option, bool isSet = true);
    /// Its paths, and its options of those parts.
    CommandLine& addView(const View& view, ViewParts parts);

    /// Even an empty one.
    void addValue(std::string_view option, const std::string& value);

    std::string text() const;

private:
    std::vector<std::string> m_words;
};

} // namespace tensorscope
