#pragma once

#include <QMenuBar>

namespace tensorscope {

void showAbout(QWidget* parent);
/// Lists every entry of the menus that has a shortcut, and the keys of the panes.
void showShortcuts(QWidget* parent, const QMenuBar& menus);

} // namespace tensorscope
