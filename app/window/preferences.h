#pragma once

#include "views/common/theme.h"

#include <QStringList>

/// What is remembered from one run to the next, apart from what panes keep for themselves.
namespace tensorscope::preferences {

/// The latest first. Each is the paths that were opened together.
QList<QStringList> recent();
void addRecent(const QStringList& paths);
void clearRecent();

Theme theme();
void setTheme(Theme theme);

QString samplesFolder();

} // namespace tensorscope::preferences
