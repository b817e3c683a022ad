#pragma once

#include "app/window/main_window.h"

namespace tensorscope {

/// Saves the window once nothing is loading, and ends the program: with status 2 if anything failed meanwhile.
void saveScreenshotWhenIdle(MainWindow& window, const Path& path);

} // namespace tensorscope
