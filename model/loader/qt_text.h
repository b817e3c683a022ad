#pragma once

#include "model/data/text.h"
#include "model/io/path.h"

#include <QString>

namespace tensorscope {

/// Text that we wrote ourselves.
inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Bytes from a file, or a message that quotes them, as one harmless line.
inline QString shown(std::string_view bytes, std::size_t limit = 2000)
{
    return qs(printable(bytes, limit));
}

inline QString shownPaths(const std::vector<Path>& paths, std::size_t limit = 2000)
{
    std::string text;
    for (const Path& path : paths)
        text += (text.empty() ? "" : " ") + path.native();
    return shown(text, limit);
}

/// Text that no tooltip will take for markup.
inline QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace tensorscope
