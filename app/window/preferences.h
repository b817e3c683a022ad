#pragma once

#include "model/io/path.h"
#include "views/common/theme.h"

#include <QUrl>

/// What is remembered from one run to the next, apart from what panes keep for themselves.
namespace tensorscope::preferences {

/// The latest first. Each is the paths that were opened together.
std::vector<std::vector<Path>> recent();
void addRecent(const std::vector<Path>& paths);
void clearRecent();

Theme theme();
void setTheme(Theme theme);

Path samplesFolder();
/// With every byte, also of a name that is not UTF-8.
Path pathOf(const QUrl& url);

} // namespace tensorscope::preferences
