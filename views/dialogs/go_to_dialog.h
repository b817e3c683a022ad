#pragma once

#include <QWidget>

#include <functional>

namespace tensorscope {

/// Picks one of many names by typing a part of it. Calls back with its position.
void askWhereToGo(QWidget* parent, const QStringList& names, const std::function<void(int)>& chosen);

} // namespace tensorscope
